#include "input.hpp"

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

} // namespace

ShaderInput::ShaderInput(vkmini::Flags& flags) {
    flags.choice("--stage", stage_, vkmini::stageNames(), "For GLSL whose name does not tell");
    flags.texts("-I", includeFolders_, "DIR", "A folder to search for #include");
    flags.texts("-D", macros_, "NAME[=VALUE]", "A macro to define");
}

vkmini::Spirv ShaderInput::compile(const vkmini::Path& file) {
    vkmini::Glsl glsl = vkmini::loadGlsl(file);
    glsl.stage = vkmini::stageNamed(stage_);
    glsl.includeFolders.assign(includeFolders_.begin(), includeFolders_.end());
    for (const std::string& macro : macros_) {
        const auto [name, value] = parseMacro(macro);
        glsl.macros[name] = value;
    }
    return vkmini::compile(glsl, vkmini::userCacheFolder(), &dependencies);
}

void ShaderInput::requireNotAnInput(const vkmini::Path& output) const {
    for (const vkmini::Dependency& dependency : dependencies)
        vkmini::requireDifferentFiles(dependency.path, output);
}

Module ShaderInput::load(const vkmini::Path& file) {
    dependencies.push_back(vkmini::lookAt(file));
    const vkmini::Bytes bytes = vkmini::readFile(file, vkmini::kMaxSpirvBytes);
    const bool isSpirv = vkmini::hasEnding(file, ".spv") || bytes.starts_with("\x03\x02\x23\x07") ||
                         bytes.starts_with("\x07\x23\x02\x03");
    Module module;
    module.name = file.string();
    if (!isSpirv) module.spirv = compile(file);
    try {
        if (isSpirv) module.spirv = vkmini::spirvFromBytes(bytes);
        module.reflection = vkmini::reflect(module.spirv);
    } catch (const vkmini::Error& error) {
        throw vkmini::Error("{}: {}", file.string(), error.what());
    }
    return module;
}

} // namespace vkconst
