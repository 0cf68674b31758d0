#pragma once

#include "../base/files.hpp"
#include "../spirv/stage.hpp"

#include <shaderc/shaderc.h>

#include <map>
#include <source_location>

namespace vkmini {

inline constexpr std::size_t kMaxGlslBytes = 4 * kMiB; ///< with everything that it includes
inline constexpr std::size_t kMaxIncludeDepth = 32;
inline constexpr std::size_t kMaxIncludes = 4096;
inline constexpr std::size_t kMaxOperatorsInExpression = 4096;

/// Where a shader's text begins, so that errors can name the line of the C++ file.
struct Origin {
    std::string file;
    unsigned line = 1;
};

/// Write it on the line where the raw string opens. It is an argument because compilers disagree
/// on which line of a long call a defaulted source_location names.
inline Origin here(std::source_location location = std::source_location::current()) {
    return {location.file_name(), location.line()};
}

struct Glsl {
    std::string name; ///< its ending gives the stage, unless `stage` is set
    Origin origin;
    std::string source;
    std::map<std::string, std::string> macros = {};
    std::vector<Path> includeFolders = {};
    std::optional<Stage> stage = std::nullopt;
    /// Optimizing strips names and unused constants, so it is off unless asked for.
    bool optimize = false;
    /// Set by loadGlsl. It costs a pass of the preprocessor, to check kMaxOperatorsInExpression.
    bool fromFile = false;

    /// A copy with one more #define.
    Glsl with(const std::string& macro, std::string value = "1") const {
        Glsl copy = *this;
        copy.macros[macro] = std::move(value);
        return copy;
    }

    /// A copy with shared GLSL appended. That must stand later in the same C++ file, and errors in
    /// it then name the right line too.
    Glsl followedBy(const Glsl& rest) const {
        Glsl copy = *this;
        copy.source +=
            "\n#line " + std::to_string(rest.origin.line - origin.line + 1) + "\n" + rest.source;
        return copy;
    }
};

/// A file that an #include looked for. Where it was absent counts too: a new file there would win.
struct Dependency {
    Path path;
    std::optional<std::uint64_t> contentHash;

    bool operator==(const Dependency&) const = default;
};

/// A reader's own file. UTF-8, with or without a byte-order mark, and any line ends.
Glsl loadGlsl(const Path& path);

/// Runs shaderc, for Vulkan 1.3. It appends to `dependencies`, even when it throws.
Spirv compileUncached(const Glsl& glsl, std::vector<Dependency>& dependencies);

/// The same through the SPIR-V cache in `cacheFolder`. An empty path means no cache.
Spirv compile(const Glsl& glsl, const Path& cacheFolder = userCacheFolder(),
              std::vector<Dependency>* dependencies = nullptr);

/// What `path` holds now, to compare with an earlier look.
Dependency lookAt(const Path& path);

Stage stageOfShadercKind(shaderc_shader_kind kind);

} // namespace vkmini
