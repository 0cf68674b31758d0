#pragma once

#include "vk.hpp"

namespace vkmini {

/// A module on the device.
class Shader {
public:
    Shader(const Vk& vk, std::string name, Spirv spirv)
        : data_(std::make_shared<const Data>(Data{std::move(name), vk.shader(spirv)})) {}

    vk::ShaderModule module() const { return *data_->module; }

private:
    struct Data {
        std::string name;
        vk::UniqueShaderModule module;
    };
    std::shared_ptr<const Data> data_;
};

} // namespace vkmini
