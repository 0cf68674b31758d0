// A reader's own shader, GLSL or SPIR-V. Every command loads it this way.
#pragma once

#include "app/flags.hpp"
#include "spirv/glsl.hpp"
#include "spirv/reflection.hpp"

namespace vkconst {

struct Module {
    std::string name;
    vkmini::Spirv spirv;
    vkmini::Reflection reflection;
};

class ShaderInput {
public:
    /// Adds --stage, -I and -D.
    explicit ShaderInput(vkmini::Flags& flags);
    ShaderInput(const ShaderInput&) = delete;
    ShaderInput& operator=(const ShaderInput&) = delete;
    ~ShaderInput() = default;

    Module load(const vkmini::Path& file);

    /// Throws if writing `output` would destroy a file that was loaded.
    void requireNotAnInput(const vkmini::Path& output) const;

    /// Every file that a load has looked for, even one that failed.
    std::vector<vkmini::Dependency> dependencies;

private:
    vkmini::Spirv compile(const vkmini::Path& file);

    std::string stage_;
    std::vector<std::string> includeFolders_;
    std::vector<std::string> macros_;
};

} // namespace vkconst
