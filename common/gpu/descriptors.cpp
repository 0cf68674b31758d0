#include "descriptors.hpp"

namespace vkmini {

DescriptorSet createDescriptorSet(const Vk& vk, const std::vector<Binding>& bindings,
                                  vk::ShaderStageFlags stages) {
    std::vector<vk::DescriptorSetLayoutBinding> slots;
    std::vector<vk::DescriptorPoolSize> sizes;
    for (const Binding& binding : bindings) {
        slots.emplace_back(binding.binding, binding.type, 1, stages);
        sizes.emplace_back(binding.type, 1);
    }
    if (sizes.empty())
        sizes.emplace_back(vk::DescriptorType::eSampler, 1); // older layers refuse none

    DescriptorSet result;
    result.layout = vk.device->createDescriptorSetLayoutUnique({{}, slots});
    result.pool = vk.device->createDescriptorPoolUnique({{}, 1, sizes});
    result.set = vk.device->allocateDescriptorSets({*result.pool, *result.layout}).front();
    for (const Binding& binding : bindings) {
        vk.device->updateDescriptorSets(vk::WriteDescriptorSet(result.set, binding.binding, 0, 1,
                                                               binding.type, &binding.image,
                                                               &binding.buffer),
                                        {});
    }
    return result;
}

} // namespace vkmini
