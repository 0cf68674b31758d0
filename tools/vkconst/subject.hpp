// What render and sweep both take from the command line.
#pragma once

#include "base/image.hpp"
#include "input.hpp"
#include "spirv/needs.hpp"
#include "values.hpp"

namespace vkconst {

/// A shader that can be drawn, with everything that it needs. No device is involved yet.
struct Subject {
    Module module;
    vkmini::Needs needs;
    std::size_t entryIndex = 0;
    std::vector<std::size_t> descriptors; ///< the entry point's, in the reflection's variables
    std::vector<Assignment> constants;
    std::vector<Assignment> push;
    std::map<std::size_t, vkmini::Image> textures; ///< by index in the reflection's variables

    const vkmini::EntryPoint& entry() const { return module.reflection.entryPoints[entryIndex]; }
};

class SubjectFlags {
public:
    SubjectFlags(vkmini::Flags& flags, const std::string& specShape, const std::string& specHelp);

    /// Throws, naming it, for an input or a binding that cannot be supplied.
    Subject load(const vkmini::Path& output);
    const std::vector<vkmini::Dependency>& dependencies() const { return input_.dependencies; }

private:
    std::string file_;
    std::string entry_;
    std::vector<std::string> constants_;
    std::vector<std::string> push_;
    std::vector<std::string> textures_;
    ShaderInput input_;
};

} // namespace vkconst
