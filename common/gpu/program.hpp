#pragma once

#include "../spirv/constants.hpp"
#include "../spirv/host_struct.hpp"
#include "../spirv/layout.hpp"
#include "shader.hpp"

namespace vkmini {

/// Pushes a struct that has been checked. It makes the raw calls and nothing more.
template <class Struct> class Push {
public:
    void operator()(vk::CommandBuffer cmd, const Struct& values) const {
        const auto* bytes = reinterpret_cast<const std::byte*>(&values);
        for (const vk::PushConstantRange& call : calls_) {
            cmd.pushConstants(layout_, call.stageFlags, call.offset, call.size,
                              bytes + call.offset);
        }
    }

private:
    friend class Program;
    Push(vk::PipelineLayout layout, std::vector<vk::PushConstantRange> calls)
        : layout_(layout), calls_(std::move(calls)) {}

    vk::PipelineLayout layout_;
    std::vector<vk::PushConstantRange> calls_;
};

/// The stages of a pipeline, and a layout with the push ranges and sets that they need. Copies
/// share it.
class Program {
public:
    /// The set layouts are derived from the shaders, unless `sets` gives them: for dynamic buffers,
    /// run-time arrays of descriptors, or a set that other programs share.
    /// Give `largest` if a constant sizes an array of descriptors, or one that ends a push block.
    Program(const Vk& vk, std::vector<Shader> shaders,
            const std::vector<vk::DescriptorSetLayout>& sets = {}, const Constants& largest = {});

    const std::vector<Shader>& shaders() const { return data_->shaders; }
    const std::vector<vk::PushConstantRange>& ranges() const { return data_->ranges; }
    vk::PipelineLayout layout() const { return *data_->layout; }
    const std::vector<vk::DescriptorSetLayout>& setLayouts() const { return data_->sets; }
    /// What the derived set layouts hold.
    const std::vector<LayoutBinding>& bindings() const { return data_->bindings; }
    /// The stages' entry points, with the largest values.
    const std::vector<EntryPoint>& entries() const { return data_->entries; }
    vk::PipelineBindPoint bindPoint() const {
        return isCompute() ? vk::PipelineBindPoint::eCompute : vk::PipelineBindPoint::eGraphics;
    }
    void bind(vk::CommandBuffer cmd, vk::DescriptorSet set, std::uint32_t number = 0) const {
        cmd.bindDescriptorSets(bindPoint(), layout(), number, set, {});
    }
    bool isCompute() const { return shaders().at(0).stage() == vk::ShaderStageFlagBits::eCompute; }
    /// The same for copies, and different for any two other programs that are alive.
    const void* identity() const { return data_.get(); }
    /// Its shaders' names.
    std::string name() const;

    /// Checks the struct against every stage's block, once. The result needs this program alive.
    template <class Struct> Push<Struct> push() const {
        return {layout(), checkedPushes(describeMember<Struct>({}, 0))};
    }
    /// Throws unless the struct matches the uniform or storage block of that name, in every stage.
    template <class Struct> void requireBlock(std::string_view name) const {
        requireBufferMatches(describeMember<Struct>({}, 0), blocksCalled(name));
    }
    /// The same for an element of the run-time array that ends that block.
    template <class Element> void requireElement(std::string_view name) const {
        for (const Block* block : blocksCalled(name))
            requireElementMatches(describeMember<Element>({}, 0), *block);
    }

    /// For each stage, the bits of the constants that it has. See resolveConstants.
    std::vector<ConstantBits> resolve(const Constants& constants) const;

private:
    void deriveSetLayouts(const Vk& vk);
    std::vector<vk::PushConstantRange> checkedPushes(const Member& host) const;
    std::vector<const Block*> blocksCalled(std::string_view name) const;

    struct Data {
        std::vector<Shader> shaders;
        std::vector<EntryPoint> entries;
        std::vector<LayoutBinding> bindings;
        std::vector<vk::UniqueDescriptorSetLayout> derivedSets;
        std::vector<vk::DescriptorSetLayout> sets;
        std::vector<vk::PushConstantRange> ranges;
        vk::UniquePipelineLayout layout;
    };
    std::shared_ptr<Data> data_;
};

} // namespace vkmini
