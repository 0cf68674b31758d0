#include "glsl.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"
#include "expression_depth.hpp"

#include <shaderc/shaderc.hpp>

#include <algorithm>
#include <deque>

namespace vkmini {
namespace {

constexpr auto kShadercKinds = std::to_array<std::pair<Stage, shaderc_shader_kind>>({
    {Stage::Vertex, shaderc_vertex_shader},
    {Stage::TessellationControl, shaderc_tess_control_shader},
    {Stage::TessellationEvaluation, shaderc_tess_evaluation_shader},
    {Stage::Geometry, shaderc_geometry_shader},
    {Stage::Fragment, shaderc_fragment_shader},
    {Stage::Compute, shaderc_compute_shader},
    {Stage::Task, shaderc_task_shader},
    {Stage::Mesh, shaderc_mesh_shader},
    {Stage::RayGeneration, shaderc_raygen_shader},
    {Stage::AnyHit, shaderc_anyhit_shader},
    {Stage::ClosestHit, shaderc_closesthit_shader},
    {Stage::Miss, shaderc_miss_shader},
    {Stage::Intersection, shaderc_intersection_shader},
    {Stage::Callable, shaderc_callable_shader},
});

shaderc_shader_kind shadercKind(const Glsl& glsl) {
    const std::optional<Stage> stage = glsl.stage ? glsl.stage : stageOfFile(glsl.name);
    for (const auto& [known, kind] : kShadercKinds) {
        if (known == stage) return kind;
    }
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

/// In Shift JIS, GBK and Big5 a character's second byte can be that of a backslash. At the end of a
/// comment, every GLSL compiler then takes the next line for more of the comment.
void requireNoSwallowedLine(std::string_view text, const Path& path) {
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        const std::string_view line = lines[i];
        if (!line.contains("//") || !line.ends_with('\\') ||
            static_cast<unsigned char>(line[line.size() - 2]) < 0x80)
            continue;
        const std::size_t code = lines[i + 1].find_first_not_of(" \t");
        if (code == std::string_view::npos || lines[i + 1].substr(code).starts_with("//")) continue;
        throw Error("{}:{}: the comment's last byte reads as a backslash, which would swallow the "
                    "next line; save the file as UTF-8, or end the comment with a space",
                    path.string(), i + 1);
    }
}

/// What editors save, as what glslang accepts.
std::string glslText(ByteView bytes, const Path& path) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") || bytes.contains('\0')) {
        throw Error("{} is UTF-16 or binary; save it as UTF-8 text", path.string());
    }
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    std::string text;
    text.reserve(bytes.size() + 1);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (bytes.substr(i, 2) == "\xc2\xa0") { // a no-break space, from code pasted off a web page
            text += ' ';
            ++i;
        } else if (bytes.substr(i, 2) != "\r\n") {
            text += bytes[i] == '\r' ? '\n' : bytes[i];
        }
    }
    requireNoSwallowedLine(text, path);
    return text + '\n';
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
        result += message;
    }
    return result;
}

} // namespace

Stage stageOfShadercKind(shaderc_shader_kind kind) {
    for (const auto& [stage, known] : kShadercKinds) {
        if (known == kind) return stage;
    }
    return Stage::Unknown;
}

Glsl loadGlsl(const Path& path) {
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

Spirv compileUncached(const Glsl& glsl, std::vector<Dependency>& dependencies) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
    if (glsl.optimize) options.SetOptimizationLevel(shaderc_optimization_level_performance);
    for (const auto& [name, value] : glsl.macros) options.AddMacroDefinition(name, value);

    // glslang's tables of built-ins take most of a compile, and last while a compiler lives.
    static const shaderc::Compiler compiler;
    const shaderc_shader_kind kind = shadercKind(glsl);
    const char* file = glsl.origin.file.c_str();

    if (glsl.fromFile) { // if preprocessing fails, there is no text, and the compile says why
        std::vector<Dependency> unwanted;
        options.SetIncluder(std::make_unique<Includer>(glsl, unwanted));
        const auto text = compiler.PreprocessGlsl(glsl.source, kind, file, options);
        requireShallowExpressions(glsl.name, {text.begin(), text.end()});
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

} // namespace vkmini
