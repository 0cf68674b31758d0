#include "shader.hpp"

#include "../base/error.hpp"

namespace vkmini {

Shader::Shader(const Vk& vk, Module code, const std::string& entryName) {
    const std::size_t entryIndex = chooseEntryPoint(code.reflection, entryName);
    for (const Need& need : code.needs) {
        if (vk.has(need)) continue;
        throw Error("{} needs {}, which {}", code.name, need.text(),
                    DeviceOffer(vk.phys).find(need)
                        ? "is not turned on; add it to the Needs that open the device"
                        : vk.deviceName() + " lacks; choose another --device");
    }
    vk::UniqueShaderModule module = vk.shader(code.spirv);
    data_ = std::make_shared<const Data>(std::move(code), entryIndex, std::move(module));
}

} // namespace vkmini
