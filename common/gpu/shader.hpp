#pragma once

#include "../spirv/constants.hpp"
#include "../spirv/module.hpp"
#include "vk.hpp"

namespace vkmini {

/// One entry point of a module on the device, and what it expects. Copies share the module.
class Shader {
public:
    /// `entryName` may be empty if the module has one entry point.
    /// Throws, naming it, if the module needs something that the device does not have turned on.
    Shader(const Vk& vk, Module code, const std::string& entryName = {});
    Shader(const Vk& vk, std::string name, const Spirv& spirv, const std::string& entryName = {})
        : Shader(vk, Module(std::move(name), spirv), entryName) {}
    Shader(const Vk& vk, const Glsl& glsl) : Shader(vk, glsl.name, compile(glsl)) {}

    const std::string& name() const { return data_->code.name; }
    const Spirv& spirv() const { return data_->code.spirv; }
    const Reflection& reflection() const { return data_->code.reflection; }
    const EntryPoint& entry() const { return reflection().entryPoints[data_->entryIndex]; }
    EntryPoint entryWith(const ConstantBits& values) const {
        return data_->code.entryWith(data_->entryIndex, values);
    }
    vk::ShaderStageFlagBits stage() const {
        return static_cast<vk::ShaderStageFlagBits>(entry().stage);
    }
    vk::ShaderModule module() const { return *data_->module; }

private:
    struct Data {
        Module code;
        std::size_t entryIndex;
        vk::UniqueShaderModule module;
    };
    std::shared_ptr<const Data> data_;
};

} // namespace vkmini
