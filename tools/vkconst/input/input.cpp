#include "input/input.hpp"

#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "base/workers.hpp"

#include <algorithm>

namespace vkconst {
namespace {

std::pair<std::string, std::string> parseMacro(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (name.empty() || text.find_first_of("\r\n") != std::string::npos || text.ends_with('\\')) {
        throw vkmini::UsageError("-D takes NAME or NAME=VALUE on one line, not '{}'",
                                 vkmini::printable(text));
    }
    return {name, equals == std::string::npos ? "1" : text.substr(equals + 1)};
}

bool startsLikeSpirv(vkmini::ByteView bytes) {
    return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

bool isNamedLikeAShader(const vkmini::Path& file) {
    return vkmini::hasEnding(file, ".spv") || vkmini::stageOfFile(file.filename().string());
}

} // namespace

ShaderInput::ShaderInput(vkmini::Flags& flags) {
    flags.choice("--stage", stage_, vkmini::stageNames(), "For GLSL whose name does not tell");
    flags.texts("-I", includeFolders_, "DIR", "A folder to search for #include");
    flags.texts("-D", macros_, "NAME[=VALUE]", "A macro to define");
}

vkmini::Spirv ShaderInput::compile(const vkmini::Path& file, Dependencies& looked) const {
    vkmini::Glsl glsl = vkmini::loadGlsl(file);
    glsl.stage = vkmini::stageNamed(stage_);
    glsl.includeFolders.assign(includeFolders_.begin(), includeFolders_.end());
    for (const std::string& macro : macros_) {
        const auto [name, value] = parseMacro(macro);
        glsl.macros[name] = value;
    }
    return vkmini::compile(glsl, vkmini::userCacheFolder(), &looked);
}

Module ShaderInput::load(const vkmini::Path& file, Dependencies& looked) const {
    looked.push_back(vkmini::lookAt(file));
    const vkmini::Bytes bytes = vkmini::readFile(file, vkmini::kMaxSpirvBytes);
    if (!vkmini::hasEnding(file, ".spv") && !startsLikeSpirv(bytes))
        return {file.string(), compile(file, looked)};
    vkmini::Spirv spirv;
    try {
        spirv = vkmini::spirvFromBytes(bytes);
    } catch (const vkmini::Error& error) {
        throw vkmini::Error("{}: {}", file.string(), error.what());
    }
    return {file.string(), spirv};
}

std::vector<vkmini::Path> shaderFilesIn(const std::vector<std::string>& names) {
    namespace fs = std::filesystem;
    std::vector<vkmini::Path> files;
    for (const std::string& name : names) {
        if (std::error_code ignored; !fs::is_directory(name, ignored)) {
            files.emplace_back(name);
            continue;
        }
        std::set<vkmini::Path> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(name)) {
            // macOS leaves a ._ file beside each one that it copies.
            if (isNamedLikeAShader(entry) && entry.is_regular_file() &&
                !entry.path().filename().string().starts_with('.'))
                found.insert(entry);
        }
        if (found.empty()) throw vkmini::Error("{} is a folder with no shaders in it", name);
        files.insert(files.end(), found.begin(), found.end());
    }
    std::set<vkmini::Path> seen;
    std::erase_if(files, [&](const vkmini::Path& file) {
        return !seen.insert(file.lexically_normal()).second;
    });
    return files;
}

std::size_t chooseEntry(const Module& module, const std::string& name,
                        const std::vector<vkmini::Stage>& stages) {
    try {
        const std::size_t index = chooseEntryPoint(module.reflection, name);
        const vkmini::Stage stage = module.reflection.entryPoints[index].stage;
        if (std::ranges::count(stages, stage) > 0) return index;
        std::vector<std::string_view> names;
        for (const vkmini::Stage allowed : stages) names.emplace_back(stageName(allowed));
        throw vkmini::Error("it is a {} shader; give a {} shader", stageName(stage),
                            fmt::join(names, " or a "));
    } catch (const vkmini::Error& error) {
        throw vkmini::Error("{}: {}", module.name, error.what());
    }
}

std::vector<std::exception_ptr> tryEach(std::size_t count,
                                        const std::function<void(std::size_t)>& work) {
    std::vector<std::exception_ptr> failures(count);
    vkmini::Progress progress("shaders", count);
    vkmini::parallelFor(count, vkmini::coreCount(), [&](std::size_t i) {
        try {
            work(i);
        } catch (const vkmini::Error&) {
            failures[i] = std::current_exception();
        }
        progress.step();
    });
    return failures;
}

std::string messageOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        return error.what();
    }
}

std::string reasonIn(const std::exception& error) {
    std::string_view line = vkmini::split(error.what(), '\n')[0];
    if (const std::size_t colon = line.find(": ");
        colon != line.npos && line.substr(0, colon).contains(" with "))
        line.remove_prefix(colon + 2);
    return std::string(line.substr(0, line.find_last_not_of('.') + 1));
}

void requireNoFailures(const std::vector<std::exception_ptr>& failures) {
    std::exception_ptr last;
    for (const std::exception_ptr& failure : failures) {
        if (!failure) continue;
        if (last) fmt::print(stderr, "error: {}\n", messageOf(last));
        last = failure;
    }
    if (last) std::rethrow_exception(last);
}

void requireNotAnInput(const Dependencies& looked, const vkmini::Path& output) {
    for (const vkmini::Dependency& dependency : looked)
        vkmini::requireDifferentFiles(dependency.path, output);
}

void requireNotAShader(const vkmini::Path& output) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(output, ignored)) return;
    bool isShader = isNamedLikeAShader(output);
    for (const char* ending : {".glsl", ".hlsl", ".slang"})
        isShader = isShader || vkmini::hasEnding(output, ending);
    if (!isShader && std::filesystem::file_size(output) <= vkmini::kMaxGlslBytes) {
        const vkmini::Bytes bytes = vkmini::readFile(output, vkmini::kMaxGlslBytes);
        isShader = startsLikeSpirv(bytes) || bytes.contains("#version");
    }
    if (isShader)
        throw vkmini::UsageError(
            "{} is a shader, and would be overwritten; give the output a name of its own",
            output.string());
}

} // namespace vkconst
