#include "glsl.hpp"

#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../base/text.hpp"
#include "expression_depth.hpp"
#include "source_text.hpp"

#include <shaderc/shaderc.hpp>

#include <algorithm>
#include <deque>
#include <future>

namespace vkmini {
namespace {

struct ShadercKind {
    Stage stage;
    shaderc_shader_kind forced;
    shaderc_shader_kind unlessPragma;
};

#define VKMINI_KIND(stage, name)                                                                   \
    {Stage::stage, shaderc_##name##_shader, shaderc_glsl_default_##name##_shader}
constexpr auto kShadercKinds = std::to_array<ShadercKind>({
    VKMINI_KIND(Vertex, vertex),
    VKMINI_KIND(TessellationControl, tess_control),
    VKMINI_KIND(TessellationEvaluation, tess_evaluation),
    VKMINI_KIND(Geometry, geometry),
    VKMINI_KIND(Fragment, fragment),
    VKMINI_KIND(Compute, compute),
    VKMINI_KIND(Task, task),
    VKMINI_KIND(Mesh, mesh),
    VKMINI_KIND(RayGeneration, raygen),
    VKMINI_KIND(AnyHit, anyhit),
    VKMINI_KIND(ClosestHit, closesthit),
    VKMINI_KIND(Miss, miss),
    VKMINI_KIND(Intersection, intersection),
    VKMINI_KIND(Callable, callable),
});
#undef VKMINI_KIND

/// As in glslc, a stage that is given wins over a #pragma shader_stage, and that over the name.
shaderc_shader_kind shadercKind(const Glsl& glsl) {
    const bool mayHavePragma = glsl.source.contains("shader_stage");
    const std::optional<Stage> stage = glsl.stage ? glsl.stage : stageOfFile(glsl.name);
    for (const ShadercKind& kind : kShadercKinds) {
        if (kind.stage == stage)
            return glsl.stage || !mayHavePragma ? kind.forced : kind.unlessPragma;
    }
    if (mayHavePragma) return shaderc_glsl_infer_from_source;
    throw UsageError(
        "cannot tell the stage of {}; give the stage (--stage), or end the name in .{}", glsl.name,
        fmt::join(stageEndings(), ", ."));
}

/// glslang recurses once for each operator of a chain such as a + b + c, until the stack ends.
void requireShallowExpressions(const std::string& name, std::string_view preprocessed) {
    if (deepestExpression(preprocessed) <= kMaxOperatorsInExpression) return;
    throw Error("{} has an expression past the limit of {} operators; split it", name,
                kMaxOperatorsInExpression);
}

Error noVersion(const Glsl& glsl) {
    return Error(
        "{} has no #version; start it with #version 460, or give the shader that includes it",
        glsl.name);
}

class Includer : public shaderc::CompileOptions::IncluderInterface {
public:
    Includer(const Glsl& glsl, std::vector<Dependency>& dependencies)
        : glsl_(glsl), dependencies_(dependencies), totalBytes_(glsl.source.size()) {}

    shaderc_include_result* GetInclude(const char* requested, shaderc_include_type type,
                                       const char* requester, std::size_t depth) override {
        Answer& answer = answers_.emplace_back();
        try {
            // glslang asks again for <name> when "name" fails, and shows only the second answer.
            if (!failure_.empty()) throw Error("{}", failure_);
            // A file may include itself behind a guard, so only the depth shows a cycle.
            if (depth > kMaxIncludeDepth) {
                throw Error("an include cycle, or includes nested more than {} deep; add an "
                            "#ifndef guard",
                            kMaxIncludeDepth);
            }
            if (answers_.size() > kMaxIncludes) throw Error("more than {} includes", kMaxIncludes);
            const Path path = find(requested, type, requester);
            answer.text = read(path);
            answer.name = path.string();
        } catch (const std::exception& error) {
            answer.text = failure_ =
                error.what(); // with no name, shaderc takes the text as the error
        }
        answer.result = {answer.name.data(), answer.name.size(), answer.text.data(),
                         answer.text.size(), nullptr};
        return &answer.result;
    }

    void ReleaseInclude(shaderc_include_result* /*result*/) override {}

private:
    struct Answer {
        std::string name;
        std::string text;
        shaderc_include_result result{};
    };

    Path find(const Path& requested, shaderc_include_type type, const Path& requester) {
        std::vector<Path> folders = glsl_.includeFolders;
        if (type == shaderc_include_type_relative) {
            folders.insert(folders.begin(), requester.parent_path());
        }
        for (const Path& folder : folders) {
            Path candidate = folder / requested;
            if (std::filesystem::is_regular_file(candidate)) return candidate;
            dependencies_.push_back({candidate, std::nullopt});
        }
        throw Error("cannot find the include {}; check the name, or add its folder (-I)",
                    requested.string());
    }

    std::string read(const Path& path) {
        const Bytes bytes = readFile(path, kMaxGlslBytes);
        dependencies_.push_back({path, hashBytes(bytes)});
        totalBytes_ += bytes.size();
        if (totalBytes_ > kMaxGlslBytes) {
            throw Error("with its includes the shader is past the limit of {} MiB",
                        kMaxGlslBytes / kMiB);
        }
        return glslText(bytes, path);
    }

    const Glsl& glsl_;
    std::vector<Dependency>& dependencies_;
    std::size_t totalBytes_;
    std::deque<Answer> answers_;
    std::string failure_;
};

/// Moves the line numbers in shaderc's "file:line: error" messages to where the text stands.
std::string atOrigin(const std::string& messages, const Origin& origin) {
    const std::string prefix = origin.file + ':';
    std::string result;
    for (std::string_view message : split(messages, '\n')) {
        if (message.empty()) continue;
        result += '\n';
        if (message.starts_with(prefix)) {
            const std::size_t end = message.find(':', prefix.size());
            if (const auto line =
                    parseNumber<unsigned>(message.substr(prefix.size(), end - prefix.size()))) {
                result += prefix + std::to_string(*line + origin.line - 1);
                message.remove_prefix(std::min(end, message.size()));
            }
        }
        // glslang quotes a character's first byte alone.
        const std::size_t token = message.find("' : unexpected token");
        if (token != std::string_view::npos && token > 0 &&
            static_cast<unsigned char>(message[token - 1]) >= 0x80) {
            result += ": error: a character outside ASCII, such as a curly quote or a dash, which "
                      "GLSL allows only in comments";
            break;
        }
        result += message;
    }
    return result;
}

} // namespace

Stage stageOfShadercKind(shaderc_shader_kind kind) {
    for (const ShadercKind& known : kShadercKinds) {
        if (known.forced == kind) return known.stage;
    }
    return Stage::Unknown;
}

Glsl loadGlsl(const Path& path) {
    if (hasEnding(path, ".hlsl") || hasEnding(path, ".slang")) {
        throw Error("{0} is not GLSL; make a .spv of it first: {1} {0}", path.string(),
                    hasEnding(path, ".hlsl") ? "dxc -spirv -T ps_6_0 -E main -Fo shader.spv"
                                             : "slangc -target spirv -o shader.spv");
    }
    std::string source = glslText(readFile(path, kMaxGlslBytes), path);
    if (source.find_first_not_of(" \t\n") == std::string::npos)
        throw Error("{} is empty", path.string());
    return {.name = path.string(),
            .origin = {path.string()},
            .source = std::move(source),
            .fromFile = true};
}

Dependency lookAt(const Path& path) {
    try {
        return {path, hashBytes(readFile(path, kMaxGlslBytes))};
    } catch (const Error&) {
        std::error_code ignored; // a file that cannot be read is still not the same as none
        return {path, std::filesystem::is_regular_file(path, ignored)
                          ? std::optional<std::uint64_t>(0)
                          : std::nullopt};
    }
}

namespace {

Spirv compileHere(const Glsl& glsl, std::vector<Dependency>& dependencies) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    if (glsl.optimize) options.SetOptimizationLevel(shaderc_optimization_level_performance);
    for (const auto& [name, value] : glsl.macros) options.AddMacroDefinition(name, value);

    // glslang's tables of built-ins take most of a compile, and last while a compiler lives.
    static const shaderc::Compiler compiler;
    const shaderc_shader_kind kind = shadercKind(glsl);
    const char* file = glsl.origin.file.c_str();

    // Without a #version, glslang may fail to set itself up, and print pages to standard output.
    if (glsl.fromFile && !glsl.source.contains("version") && !glsl.source.contains("include"))
        throw noVersion(glsl);
    if (glsl.fromFile) { // if preprocessing fails, there is no text, and the compile says why
        std::vector<Dependency> unwanted;
        options.SetIncluder(std::make_unique<Includer>(glsl, unwanted));
        const auto text = compiler.PreprocessGlsl(glsl.source, kind, file, options);
        const std::string_view preprocessed(text.begin(), text.end());
        requireShallowExpressions(glsl.name, preprocessed);
        if (!preprocessed.empty() && !preprocessed.contains("#version")) throw noVersion(glsl);
    }

    options.SetIncluder(std::make_unique<Includer>(glsl, dependencies));
    const shaderc::SpvCompilationResult result =
        compiler.CompileGlslToSpv(glsl.source, kind, file, options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        throw Error("{} does not compile:{}", glsl.name,
                    atOrigin(result.GetErrorMessage(), glsl.origin));
    }
    return {result.begin(), result.end()};
}

} // namespace

Spirv compileUncached(const Glsl& glsl, std::vector<Dependency>& dependencies) {
    // glslang recurses over an expression, and kMaxOperatorsInExpression is set for this stack.
    constexpr std::size_t kStackBytes = 16 * kMiB;
    std::packaged_task<Spirv()> task([&] { return compileHere(glsl, dependencies); });
    std::future<Spirv> result = task.get_future();
    if (!platform::runWithStack(kStackBytes, std::ref(task))) throw std::bad_alloc();
    return result.get();
}

} // namespace vkmini
