#include "preview.hpp"

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "loop_guard.hpp"
#include "rewrite.hpp"
#include "spirv/fullscreen.hpp"

#include <spirv/unified1/spirv.hpp>

namespace vkconst {
namespace {

using namespace vkmini;

// Vulkan sets no limit, but a driver can take minutes over a huge local array.
constexpr std::uint64_t kMaxLocalBytes = 65536;
constexpr Color kOpaqueBlack{0, 0, 0, 1};

/// The float formats that every device can store to.
vk::Format storageFormat(const Variable& image) {
    switch (image.imageFormat) {
    case spv::ImageFormatUnknown:
    case spv::ImageFormatRgba8: return vk::Format::eR8G8B8A8Unorm;
    case spv::ImageFormatRgba8Snorm: return vk::Format::eR8G8B8A8Snorm;
    case spv::ImageFormatRgba16f: return vk::Format::eR16G16B16A16Sfloat;
    case spv::ImageFormatRgba32f: return vk::Format::eR32G32B32A32Sfloat;
    case spv::ImageFormatR32f: return vk::Format::eR32Sfloat;
    default:
        throw Error(
            "cannot supply '{}' in its format; use rgba8, rgba8_snorm, rgba16f, rgba32f or r32f",
            printable(image.name));
    }
}

/// Channels that a shader does not write would be undefined, so they must be masked.
std::uint32_t channelsWritten(const Subject& subject) {
    for (const std::size_t index : subject.entry().variables) {
        const Variable& output = subject.module.reflection.variables[index];
        if (output.kind != Variable::Kind::Output || output.location != 0) continue;
        return output.typeName.starts_with("vec") ? output.typeName.back() - '0' : 1;
    }
    return 4;
}

std::uint32_t freeBinding(const std::vector<Binding>& taken) {
    std::uint32_t free = 0;
    for (const Binding& binding : taken) free = std::max(free, binding.binding + 1);
    return free;
}

} // namespace

Images::Images(const Vk& vk, const RenderOptions& options, vk::Extent2D size,
               const Subject& subject)
    : options(options), size(size), sampler(createSampler(vk, vk::Filter::eLinear)) {
    for (const auto& [index, image] : subject.textures) textures[index] = createTexture(vk, image);
    for (const std::size_t i : subject.descriptors) {
        const Variable& variable = subject.module.reflection.variables[i];
        if (variable.kind != Variable::Kind::StorageImage) continue;
        using Usage = vk::ImageUsageFlagBits;
        written = std::make_unique<PictureView>(
            vk, options,
            createImage(vk, size, storageFormat(variable),
                        Usage::eStorage | Usage::eSampled | Usage::eTransferDst));
    }
}

Preview::Bindings Preview::bindVariables(const Vk& vk, const Subject& subject) const {
    Bindings bindings;
    const std::vector<Variable>& variables = subject.module.reflection.variables;
    for (const std::size_t i : subject.descriptors) {
        const Variable& variable = variables[i];
        if (variable.set >= vk.properties.limits.maxBoundDescriptorSets) {
            throw Error("cannot supply '{}' at set {}: {} has {} sets", printable(variable.name),
                        variable.set, vk.deviceName(), vk.properties.limits.maxBoundDescriptorSets);
        }
        if (variable.kind == Variable::Kind::Texture) {
            bindings[variable.set].push_back(
                bindTexture(variable.binding, images_->textures.at(i), *images_->sampler));
        } else if (variable.kind == Variable::Kind::StorageImage) {
            bindings[variable.set].push_back(
                {variable.binding,
                 vk::DescriptorType::eStorageImage,
                 {{}, *images_->written->picture().view, use::kComputeStorage.layout}});
        }
    }
    return bindings;
}

Spirv Preview::placePushBlock(const Vk& vk, const Subject& subject, const Block& block,
                              Bindings& bindings) {
    const vk::PhysicalDeviceLimits& limits = vk.properties.limits;
    if (block.rangeEnd() > limits.maxUniformBufferRange) {
        throw Error("the push block of {} ends at byte {}; {} allows {} of push constants and {} "
                    "in a uniform buffer",
                    subject.module.name, block.rangeEnd(), vk.deviceName(),
                    limits.maxPushConstantsSize, limits.maxUniformBufferRange);
    }
    PackedBlock packed = packBlock(block, subject.push);
    if (!packed.notGiven.empty())
        notes_.push_back(fmt::format("not given, so zero: {}", fmt::join(packed.notGiven, ", ")));
    if (block.rangeEnd() <= limits.maxPushConstantsSize) {
        push_ = std::move(packed.bytes);
        return subject.module.spirv;
    }
    notes_.push_back(fmt::format(
        "the push block's {} bytes are past the device's {}, so they go by uniform buffer",
        block.rangeEnd(), limits.maxPushConstantsSize));
    pushBuffer_ = createBuffer(vk, packed.bytes.size(), vk::BufferUsageFlagBits::eUniformBuffer,
                               Memory::Upload);
    pushBuffer_.writeBytes(0, packed.bytes);
    const std::uint32_t free = freeBinding(bindings[0]);
    bindings[0].push_back(bindBuffer(free, vk::DescriptorType::eUniformBuffer, pushBuffer_));
    return withPushBlockInBuffer(subject.module.spirv, free);
}

Preview::Preview(const Vk& vk, const Subject& subject, const Images& images,
                 const Constants& constants, const Buffer* loopGuard)
    : images_(&images) {
    const Module& module = subject.module;
    const EntryPoint entry =
        specializeEntry(module.name, module.spirv, module.reflection, subject.entryIndex,
                        resolveConstants(std::array{&module.reflection}, constants)[0]);
    if (entry.largestLocalBytes > kMaxLocalBytes) {
        throw Error(
            "{} would have a variable of {} bytes, past the limit of {}; make its array shorter",
            module.name, entry.largestLocalBytes, kMaxLocalBytes);
    }
    workgroup_ = entry.workgroup.value_or(Workgroup{}).size;

    Bindings bindings = bindVariables(vk, subject);
    Spirv spirv = placePushBlock(vk, subject, entry.pushBlock.value_or(Block{}), bindings);
    if (images.written) spirv = withImageFormatsNamed(spirv);
    if (loopGuard != nullptr) {
        const std::uint32_t free = freeBinding(bindings[0]);
        bindings[0].push_back(bindBuffer(free, vk::DescriptorType::eStorageBuffer, *loopGuard));
        spirv = withLoopGuard(spirv, free);
    }
    std::vector<Shader> shaders;
    if (!images.written) shaders.emplace_back(vk, kFullscreenTriangle);
    shaders.emplace_back(vk, module.name, std::move(spirv), entry.name);

    std::vector<vk::DescriptorSetLayout> layouts;
    for (std::uint32_t set = 0; !bindings.empty() && set <= bindings.rbegin()->first; ++set) {
        layouts.push_back(*sets_.emplace_back(createDescriptorSet(vk, bindings[set])).layout);
    }
    program_ = std::make_unique<Program>(vk, shaders, layouts, constants);
    RenderOptions options = loopGuard != nullptr ? RenderOptions{} : images.options;
    options.channels = channelsWritten(subject);
    const Stopwatch stopwatch;
    pipeline_ = createPipeline(vk, {*program_, constants, options});
    compileMs_ = stopwatch.milliseconds();
}

void Preview::requireWholeLoops(const Vk& vk, const Subject& subject, const Images& images,
                                const Constants& constants) {
    const Module& module = subject.module;
    if (!vk.isLavapipe() || !hasLoops(module.spirv)) return;
    const Buffer buffer = createBuffer(vk, sizeof(LoopGuard),
                                       vk::BufferUsageFlagBits::eStorageBuffer, Memory::Readback);
    LoopGuard guard;
    buffer.write(0, guard);
    const Preview guarded(vk, subject, images, constants, &buffer);
    renderToImage(vk, images.size, [&](const Frame& frame) {
        guarded.runShader(frame);
        memoryBarrier(frame.cmd, use::kAny, use::kHostRead);
    });
    std::memcpy(&guard, buffer.mapped.data(), sizeof guard);
    if (guard.cut == 0) return;
    throw constantsError(module.name, module.reflection,
                         resolveConstants(std::array{&module.reflection}, constants)[0],
                         "its loops are past the limit of 65,535 rounds, where lavapipe cuts them "
                         "short; shorten them, or choose a GPU with --device");
}

void Preview::bind(vk::CommandBuffer cmd) const {
    cmd.bindPipeline(program_->bindPoint(), *pipeline_);
    for (std::uint32_t set = 0; set < sets_.size(); ++set) program_->bind(cmd, sets_[set].set, set);
    for (const vk::PushConstantRange& range : program_->ranges()) {
        cmd.pushConstants(program_->layout(), range.stageFlags, range.offset, range.size,
                          &push_[range.offset]);
    }
}

void Preview::runShader(const Frame& frame) const {
    if (!images_->written) {
        frame.beginRendering(kOpaqueBlack);
        bind(frame.cmd);
        frame.cmd.draw(3, 1, 0, 0);
        frame.cmd.endRendering();
        return;
    }
    const vk::Image image = *images_->written->picture().image;
    imageBarrier(frame.cmd, image, use::kDiscard, use::kCopyTarget);
    frame.cmd.clearColorImage(image, use::kCopyTarget.layout, vk::ClearColorValue(kOpaqueBlack),
                              kWholeColorImage);
    imageBarrier(frame.cmd, image, use::kCopyTarget, use::kComputeStorage);
    bind(frame.cmd);
    const vk::Extent2D size = images_->written->picture().extent;
    frame.cmd.dispatch((size.width - 1) / workgroup_[0] + 1, (size.height - 1) / workgroup_[1] + 1,
                       1);
    imageBarrier(frame.cmd, image, use::kComputeStorage, use::kShaderRead);
}

void Preview::draw(const Frame& frame) const {
    runShader(frame);
    if (images_->written) images_->written->draw(frame);
}

} // namespace vkconst
