#include "shader.hpp"

#include "../base/error.hpp"

namespace vkmini {

Shader::Shader(const Vk& vk, std::string name, Spirv spirv, const std::string& entryName) {
    Reflection reflection = reflect(spirv);
    const std::size_t entryIndex = chooseEntryPoint(reflection, entryName);
    for (const std::uint32_t capability : reflection.capabilities) {
        if (const std::string_view feature = missingFeature(capability, vk.features);
            !feature.empty()) {
            throw Error("{} needs the device feature {}, which {} lacks; choose another --device",
                        name, feature, vk.deviceName());
        }
    }
    vk::UniqueShaderModule module = vk.shader(spirv);
    data_ = std::make_shared<const Data>(std::move(name), std::move(spirv), std::move(reflection),
                                         entryIndex, std::move(module));
}

} // namespace vkmini
