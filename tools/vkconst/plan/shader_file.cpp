#include "plan/shader_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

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

vkmini::Spirv compile(const ShaderLoader& loader, const vkmini::Path& file, Dependencies& looked) {
    vkmini::Glsl glsl = vkmini::loadGlsl(file);
    glsl.stage = vkmini::stageNamed(loader.stage);
    glsl.includeFolders.assign(loader.includeFolders.begin(), loader.includeFolders.end());
    for (const std::string& macro : loader.macros) {
        const auto [name, value] = parseMacro(macro);
        glsl.macros[name] = value;
    }
    return vkmini::compile(glsl, vkmini::userCacheFolder(), &looked);
}

} // namespace

Module ShaderLoader::load(const vkmini::Path& file, Dependencies& looked) const {
    looked.push_back(vkmini::lookAt(file));
    const vkmini::Bytes bytes = vkmini::readFile(file, vkmini::kMaxSpirvBytes);
    if (!vkmini::hasEnding(file, ".spv") && !startsLikeSpirv(bytes))
        return {file.string(), compile(*this, file, looked)};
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

std::size_t ShaderLoader::chooseEntry(const Module& module, const std::string& name) const {
    const std::vector<vkmini::EntryPoint>& entries = module.reflection.entryPoints;
    const std::optional<vkmini::Stage> wanted =
        entries.size() > 1 ? vkmini::stageNamed(stage) : std::nullopt;
    std::vector<std::size_t> named;
    std::vector<std::string> all;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const vkmini::EntryPoint& entry = entries[i];
        all.push_back(
            fmt::format("{} ({})", vkmini::printable(entry.name), stageName(entry.stage)));
        if ((!name.empty() && entry.name != name) || wanted.value_or(entry.stage) != entry.stage)
            continue;
        named.push_back(i);
    }
    if (named.size() == 1) return named[0];
    throw vkmini::Error("{}: choose one of its entry points, by --entry and --stage: {}",
                        module.name, fmt::join(all, ", "));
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
