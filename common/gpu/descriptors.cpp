#include "descriptors.hpp"

#include "../base/error.hpp"

namespace vkmini {
namespace {

DescriptorSet allocateAndWrite(const Vk& vk, vk::DescriptorSetLayout layout,
                               const std::vector<Binding>& bindings) {
    // One spare sampler, because older layers refuse a pool of nothing.
    std::vector<vk::DescriptorPoolSize> sizes{{vk::DescriptorType::eSampler, 1}};
    for (const Binding& binding : bindings) sizes.emplace_back(binding.type, 1);
    DescriptorSet result;
    result.pool = vk.device->createDescriptorPoolUnique({{}, 1, sizes});
    result.set = vk.device->allocateDescriptorSets({*result.pool, layout}).front();
    std::vector<vk::WriteDescriptorSet> writes;
    for (const Binding& binding : bindings) {
        writes.emplace_back(result.set, binding.binding, binding.element, 1, binding.type,
                            &binding.image, &binding.buffer, &binding.texels);
    }
    vk.device->updateDescriptorSets(writes, {});
    return result;
}

} // namespace

DescriptorSet createDescriptorSet(const Vk& vk, const Program& program,
                                  const std::vector<Binding>& bindings, std::uint32_t set) {
    std::set<std::tuple<std::uint32_t, std::uint32_t, vk::DescriptorType>> unmatched;
    for (const Binding& given : bindings)
        unmatched.emplace(given.binding, given.element, given.type);
    for (const LayoutBinding& slot : program.bindings()) {
        for (std::uint32_t element = 0; slot.set == set && element < slot.count; ++element) {
            if (unmatched.erase(
                    {slot.binding, element, static_cast<vk::DescriptorType>(slot.kind)}) == 0) {
                throw Error("{} needs a {} at set {}, binding {}, element {}", program.name(),
                            kindName(slot.kind), set, slot.binding, element);
            }
        }
    }
    if (!unmatched.empty()) {
        throw Error("the layout derived from {} has nothing at set {}, binding {}, element {}",
                    program.name(), set, std::get<0>(*unmatched.begin()),
                    std::get<1>(*unmatched.begin()));
    }
    return allocateAndWrite(vk, program.setLayouts().at(set), bindings);
}

DescriptorSet createDescriptorSet(const Vk& vk, const std::vector<Binding>& bindings,
                                  vk::ShaderStageFlags stages) {
    std::vector<vk::DescriptorSetLayoutBinding> slots;
    for (const Binding& binding : bindings) {
        const auto slot =
            std::ranges::find(slots, binding.binding, &vk::DescriptorSetLayoutBinding::binding);
        if (slot == slots.end()) {
            slots.emplace_back(binding.binding, binding.type, 1, stages);
        } else {
            ++slot->descriptorCount;
        }
    }
    vk::UniqueDescriptorSetLayout layout = vk.device->createDescriptorSetLayoutUnique({{}, slots});
    DescriptorSet result = allocateAndWrite(vk, *layout, bindings);
    result.layout = std::move(layout);
    return result;
}

} // namespace vkmini
