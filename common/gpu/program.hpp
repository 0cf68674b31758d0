#pragma once

#include "../spirv/constants.hpp"
#include "../spirv/host_struct.hpp"
#include "shader.hpp"

namespace vkmini {

/// The calls that fill these ranges. For each byte, a push must name exactly the stages whose
/// ranges cover it, so overlapping ranges take several.
std::vector<vk::PushConstantRange> splitIntoPushes(std::span<const vk::PushConstantRange> ranges);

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

/// The stages of a pipeline, and a layout with the push ranges that they need. Copies share it.
class Program {
public:
    /// Give `largest` if a constant sizes an array at the end of a push block.
    Program(const Vk& vk, std::vector<Shader> shaders,
            const std::vector<vk::DescriptorSetLayout>& sets = {}, const Constants& largest = {});

    const std::vector<Shader>& shaders() const { return data_->shaders; }
    const std::vector<vk::PushConstantRange>& ranges() const { return data_->ranges; }
    vk::PipelineLayout layout() const { return *data_->layout; }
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
        requireMatches(describeMember<Struct>({}, 0));
        return {layout(), splitIntoPushes(ranges())};
    }

    /// For each stage, the bits of the constants that it has. See resolveConstants.
    std::vector<ConstantBits> resolve(const Constants& constants) const;

private:
    void requireMatches(const Member& host) const;

    struct Data {
        std::vector<Shader> shaders;
        std::vector<Block> blocks;
        std::vector<vk::PushConstantRange> ranges;
        vk::UniquePipelineLayout layout;
    };
    std::shared_ptr<Data> data_;
};

} // namespace vkmini
