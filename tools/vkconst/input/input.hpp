// A reader's own shaders, GLSL or SPIR-V. Every command loads them this way.
#pragma once

#include "app/flags.hpp"
#include "compile/glsl.hpp"
#include "spirv/module.hpp"

#include <exception>

namespace vkconst {

using vkmini::Module;
using Dependencies = std::vector<vkmini::Dependency>;

class ShaderInput {
public:
    /// Adds --stage, -I and -D.
    explicit ShaderInput(vkmini::Flags& flags);
    ShaderInput(const ShaderInput&) = delete;
    ShaderInput& operator=(const ShaderInput&) = delete;
    ~ShaderInput() = default;

    /// Appends every file that it looks for to `looked`, even when it throws.
    Module load(const vkmini::Path& file, Dependencies& looked) const;

private:
    vkmini::Spirv compile(const vkmini::Path& file, Dependencies& looked) const;

    std::string stage_;
    std::vector<std::string> includeFolders_;
    std::vector<std::string> macros_;
};

/// The index of the entry point of that name, which may be empty. Throws unless it has such a
/// stage.
std::size_t chooseEntry(const Module& module, const std::string& name,
                        const std::vector<vkmini::Stage>& stages);

/// The files, each once. A folder stands for the shaders in it and below it, in order of name.
std::vector<vkmini::Path> shaderFilesIn(const std::vector<std::string>& names);

/// Calls work(0) to work(count - 1) on all cores. For each, what it threw; null if nothing.
std::vector<std::exception_ptr> tryEach(std::size_t count,
                                        const std::function<void(std::size_t)>& work);
std::string messageOf(const std::exception_ptr& failure);
/// A variant's error as one line, without the shader's name and the values, which a table has.
std::string reasonIn(const std::exception& error);
/// Prints all failures but the last, and throws that one.
void requireNoFailures(const std::vector<std::exception_ptr>& failures);

/// Throws if writing `output` would destroy a file that was loaded.
void requireNotAnInput(const Dependencies& looked, const vkmini::Path& output);
/// Throws if `output` is a shader: a glob has then taken the place of a forgotten name.
void requireNotAShader(const vkmini::Path& output);

} // namespace vkconst
