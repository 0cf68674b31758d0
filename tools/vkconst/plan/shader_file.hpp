// A reader's own shaders, GLSL or SPIR-V. Every command loads them this way.
#pragma once

#include "compile/glsl.hpp"
#include "spirv/module.hpp"

namespace vkconst {

using vkmini::Module;
using Dependencies = std::vector<vkmini::Dependency>;

struct ShaderLoader {
    std::string stage; ///< for GLSL whose name does not tell, and among entry points of one name
    std::vector<std::string> includeFolders;
    std::vector<std::string> macros; ///< NAME or NAME=VALUE

    /// Appends every file that it looks for to `looked`, even when it throws.
    Module load(const vkmini::Path& file, Dependencies& looked) const;

    /// The index of the one entry point that has this name and `stage`, as far as they are given.
    std::size_t chooseEntry(const Module& module, const std::string& name) const;
};

/// The files, each once. A folder stands for the shaders in it and below it, in order of name.
std::vector<vkmini::Path> shaderFilesIn(const std::vector<std::string>& names);

/// Throws if writing `output` would destroy a file that was loaded.
void requireNotAnInput(const Dependencies& looked, const vkmini::Path& output);
/// Throws if `output` is a shader: a glob has then taken the place of a forgotten name.
void requireNotAShader(const vkmini::Path& output);

} // namespace vkconst
