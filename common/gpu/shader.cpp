#include "shader.hpp"

#include "../base/error.hpp"

namespace vkmini {

Shader::Shader(const Vk& vk, std::string name, Spirv spirv, const std::string& entryName) {
    Reflection reflection = reflect(spirv);
    const std::size_t entryIndex = chooseEntryPoint(reflection, entryName);
    for (const Need& need : needsOf(spirv)) {
        if (vk.has(need)) continue;
        throw Error("{} needs {}, which {}", name, need.text(),
                    DeviceOffer(vk.phys).find(need)
                        ? "is not turned on; add it to the Needs that open the device"
                        : vk.deviceName() + " lacks; choose another --device");
    }
    vk::UniqueShaderModule module = vk.shader(spirv);
    data_ = std::make_shared<const Data>(std::move(name), std::move(spirv), std::move(reflection),
                                         entryIndex, std::move(module));
}

} // namespace vkmini
