#include "run/job.hpp"

#include "app/frame.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "edit/loop_guard.hpp"
#include "edit/passes.hpp"
#include "edit/rewrite.hpp"
#include "run/made_up.hpp"
#include "run/partner_stage.hpp"
#include "run/watchdog.hpp"

namespace vkconst {
namespace {

using vkmini::Error;

// Vulkan sets no limit, but a driver can take minutes over a huge local array.
constexpr std::uint64_t kMaxLocalBytes = 65536;

/// Channels that a shader does not write would be undefined, so they must be masked.
std::uint32_t channelsWritten(const vkmini::EntryPoint& entry) {
    std::uint32_t channels = 0;
    for (const vkmini::Varying& output : entry.outputs) {
        if (output.location == 0)
            channels = std::max(channels, output.component + output.type.rows);
    }
    return std::min(channels, 4U);
}

vkmini::Image scaledTo(const vkmini::Image& source, vk::Extent2D size) {
    vkmini::Image result(size.width, size.height);
    for (std::size_t y = 0; y < size.height; ++y) {
        for (std::size_t x = 0; x < size.width; ++x)
            result.at(x, y) =
                source.at(x * source.width / size.width, y * source.height / size.height);
    }
    return result;
}

vk::UniquePipeline createUnrobustPipeline(const vkmini::Vk& vk, const vkmini::Program& program,
                                          const vkmini::Constants& constants) {
    constexpr auto kOff = vk::PipelineRobustnessBufferBehaviorEXT::eDisabled;
    const vk::PipelineRobustnessCreateInfoEXT robustness(kOff, kOff, kOff);
    const vkmini::Specialization specialization(vk, program, constants);
    vk::ComputePipelineCreateInfo info({}, specialization.stages()[0], program.layout());
    return vk.device->createComputePipelineUnique({}, info.setPNext(&robustness)).value;
}

} // namespace

void openDeviceFor(const Subject& subject, const std::function<void()>& open) {
    try {
        open();
    } catch (const Error& error) {
        if (subject.obstacles.empty()) throw;
        std::vector<std::string> all = subject.obstacles;
        all.emplace_back(error.what());
        throw refusal(subject, all);
    }
}

Job::Job(const vkmini::Vk& vk, Subject subject, vk::Extent2D size)
    : vk_(vk), subject_(std::move(subject)), size_(size), inputs_(vk, subject_, size),
      spirv_(subject_.module->spirv), cmd_(vk.commandBuffer()),
      done_(vk.device->createFenceUnique({})) {
    explainCrashes(fmt::format(
        "{} crashed on {}, perhaps over an address or index that is out of range; give the "
        "shader its real inputs, or choose another --device",
        vk.deviceName(), subject_.module->name));
    // Robust access covers buffers and images, but not shared memory or a function's own arrays.
    if (inputs_.madeUpABuffer()) spirv_ = withIndicesClamped(spirv_);
}

std::shared_ptr<const Bound> Job::bind(const vkmini::EntryPoint& entry,
                                       const vkmini::Constants& constants, vkmini::Spirv spirv,
                                       const vkmini::Binding* extra) {
    const vk::PhysicalDeviceLimits& limits = vk_.properties.limits;
    const vkmini::Block block = entry.pushBlock.value_or(vkmini::Block{});
    if (block.rangeEnd() > limits.maxUniformBufferRange) {
        throw Error("the push block of {} ends at byte {}; {} allows {} of push constants and {} "
                    "in a uniform buffer",
                    subject_.module->name, block.rangeEnd(), vk_.deviceName(),
                    limits.maxPushConstantsSize, limits.maxUniformBufferRange);
    }
    std::vector<std::string> notGiven, notes;
    vkmini::Bytes push = inputs_.pushBytes(block, notGiven);
    if (!notGiven.empty())
        notes.push_back(fmt::format("not given, so zero: {}", fmt::join(notGiven, ", ")));

    std::vector<vkmini::Binding> more;
    if (extra != nullptr) more.push_back(*extra);
    vkmini::Buffer pushBuffer;
    if (block.rangeEnd() > limits.maxPushConstantsSize) {
        notes.push_back(fmt::format(
            "the push block's {} bytes are past the device's {}, so they go by uniform buffer",
            block.rangeEnd(), limits.maxPushConstantsSize));
        pushBuffer = createBuffer(vk_, push.size(), vk::BufferUsageFlagBits::eUniformBuffer,
                                  vkmini::Memory::Upload);
        pushBuffer.writeBytes(0, push);
        more.push_back(
            bindBuffer(freeBindingOf(entry) + 1, vk::DescriptorType::eUniformBuffer, pushBuffer));
        spirv = withPushBlockInBuffer(spirv, freeBindingOf(entry) + 1);
    }
    if (!pushNotes_) pushNotes_ = notes;

    std::vector<vkmini::Shader> shaders;
    if (!subject_.isCompute())
        shaders.emplace_back(vk_, vertexStageFor(entry.inputs, Feed::Visible));
    shaders.emplace_back(vk_, subject_.module->name, spirv, entry.name);
    const vkmini::Program program(vk_, shaders, {}, constants);
    std::vector<vkmini::DescriptorSet> sets;
    for (std::uint32_t set = 0; set < program.setLayouts().size(); ++set) {
        std::vector<vkmini::Binding> bindings = inputs_.bindings(program.bindings(), set);
        if (set == 0) bindings.insert(bindings.end(), more.begin(), more.end());
        sets.push_back(createDescriptorSet(vk_, program, bindings, set));
    }
    return std::make_shared<const Bound>(program, std::move(sets), std::move(push),
                                         std::move(pushBuffer));
}

vkmini::EntryPoint Job::checkedEntry(std::size_t index) const {
    const Module& module = *subject_.module;
    const vkmini::ConstantBits values = subject_.combinations.bits(index);
    vkmini::EntryPoint entry = module.entryWith(subject_.entryIndex, values);
    std::string problem = inputs_.problemWith(entry);
    if (entry.largestLocalBytes > kMaxLocalBytes) {
        problem = fmt::format(
            "it would have a variable of {} bytes, past the limit of {}; make its array shorter",
            entry.largestLocalBytes, kMaxLocalBytes);
    }
    if (!problem.empty()) throw constantsError(module.name, module.reflection, values, problem);
    return entry;
}

Variant Job::build(std::size_t index, const vkmini::EntryPoint& entry,
                   std::shared_ptr<const Bound> bound, const vkmini::Constants& constants,
                   bool robust, const Variant* alike) const {
    Variant variant{index, std::move(bound), {}};
    const Extent workgroup = entry.workgroup.value_or(vkmini::Workgroup{}).size;
    const Extent usual = inputs_.defaultInvocations(workgroup);
    for (std::size_t axis = 0; axis < 3 && subject_.isCompute(); ++axis) {
        const std::int64_t count =
            subject_.invocations.empty() ? usual[axis] : subject_.invocations[index][axis];
        const std::int64_t groups = count < 1 ? 0 : (count - 1) / std::max(workgroup[axis], 1U) + 1;
        if (const std::uint32_t limit = vk_.properties.limits.maxComputeWorkGroupCount[axis];
            groups < 1 || groups > limit || count >= INT32_MAX) {
            throw constantsError(
                subject_.module->name, subject_.module->reflection,
                subject_.combinations.bits(index),
                fmt::format(
                    "{} invocations in {} would be {} workgroups, and the device allows 1 to {}",
                    count, "xyz"[axis], groups, limit));
        }
        variant.invocations[axis] = static_cast<std::uint32_t>(count);
        variant.groups[axis] = static_cast<std::uint32_t>(groups);
    }
    vkmini::RenderOptions options{.channels = channelsWritten(entry)};
    if (const Resource* target = inputs_.target(); target != nullptr && target->image)
        options.format = target->image->format.format;
    const vkmini::Stopwatch stopwatch;
    variant.pipeline =
        alike != nullptr
            ? alike->pipeline
            : std::make_shared<const vk::UniquePipeline>(
                  robust ? createPipeline(vk_, {variant.bound->program, constants, options})
                         : createUnrobustPipeline(vk_, variant.bound->program, constants));
    variant.compileMs = stopwatch.milliseconds();
    return variant;
}

Variant Job::compile(std::size_t index, bool robust) {
    constexpr std::size_t kMostKept = 64;
    const vkmini::EntryPoint entry = checkedEntry(index);
    const vkmini::Constants constants = subject_.combinations.constants(index);
    std::vector<std::uint32_t> layoutKey{entry.pushBlock ? entry.pushBlock->rangeEnd() : 0};
    for (const vkmini::Descriptor& own : entry.descriptors) layoutKey.push_back(own.count);
    for (const vkmini::Varying& input : entry.inputs)
        layoutKey.push_back(static_cast<std::uint32_t>(input.vectors()));

    std::unique_lock lock(mutex_);
    if (bound_.size() > kMostKept) bound_.clear();
    if (!bound_.contains(layoutKey))
        bound_.emplace(layoutKey, bind(entry, constants, spirv_, nullptr));
    std::shared_ptr<const Bound> bound = bound_[layoutKey];
    lock.unlock();
    return build(index, entry, std::move(bound), constants, robust);
}

Variant Job::compileChanged(std::size_t index, const vkmini::Spirv& spirv,
                            const vkmini::Binding& extra, const vkmini::Constants& constants,
                            const Variant* alike) {
    const vkmini::EntryPoint entry = checkedEntry(index);
    const std::lock_guard lock(mutex_);
    return build(index, entry, bind(entry, constants, spirv, &extra), constants, true, alike);
}

void Job::record(vk::CommandBuffer cmd, const Variant& variant) const {
    const auto& [program, sets, push, pushBuffer] = *variant.bound;
    cmd.bindPipeline(program.bindPoint(), **variant.pipeline);
    for (std::uint32_t set = 0; set < sets.size(); ++set) program.bind(cmd, sets[set].set, set);
    for (const vk::PushConstantRange& range : program.ranges())
        cmd.pushConstants(program.layout(), range.stageFlags, range.offset, range.size,
                          &push[range.offset]);
    const Resource* target = inputs_.target();
    if (target == nullptr) {
        cmd.dispatch(variant.groups[0], variant.groups[1], variant.groups[2]);
        return;
    }
    const bool isInteger = target->image && target->image->format.isInteger();
    const vkmini::Frame frame{{cmd, target->view(), size_}};
    frame.beginRendering({0, 0, 0, isInteger ? std::bit_cast<float>(255) : 1});
    cmd.draw(3, 1, 0, 0);
    cmd.endRendering();
}

void Job::prepareRepeat(vk::CommandBuffer cmd) const {
    for (const Resource& resource : inputs_.resources()) {
        if (resource.usage.read && resource.usage.written) resource.reset(cmd);
    }
}

void Job::run(const Variant& variant, const vkmini::Record& after) const {
    const double seconds = subject_.timeLimitSeconds > 0 ? subject_.timeLimitSeconds
                           : vk_.isCpu()                 ? 60
                                                         : 10;
    const std::string label = subject_.combinations.label(variant.index);
    const Watchdog watchdog(
        seconds,
        fmt::format("{}{}{} ran past the limit of {} s. It may loop without end on its inputs; "
                    "give it others, or a longer --time-limit",
                    subject_.module->name, label.empty() ? "" : " with ", label, seconds));
    const auto fromTheStart = [&](vk::CommandBuffer cmd) {
        for (const Resource& resource : inputs_.resources()) resource.reset(cmd);
        record(cmd, variant);
        if (after) after(cmd);
        memoryBarrier(cmd, vkmini::use::kAny, vkmini::use::kHostRead);
    };
    vk_.submitAndWait(fromTheStart, *cmd_, *done_);
}

void Job::requireWholeLoops(std::size_t index) {
    if (!vk_.isLavapipe() || !hasLoops(spirv_)) return;
    const vkmini::Buffer buffer = createBuffer(
        vk_, sizeof(LoopGuard), vk::BufferUsageFlagBits::eStorageBuffer, vkmini::Memory::Readback);
    LoopGuard guard;
    buffer.write(0, guard);
    const std::uint32_t binding = freeBindingOf(subject_.entry());
    run(compileChanged(index, withLoopGuard(spirv_, binding),
                       bindBuffer(binding, vk::DescriptorType::eStorageBuffer, buffer),
                       subject_.combinations.constants(index)));
    std::memcpy(&guard, buffer.mapped.data(), sizeof guard);
    if (guard.cut == 0) return;
    throw constantsError(
        subject_.module->name, subject_.module->reflection, subject_.combinations.bits(index),
        "its loops are past the limit of 65,535 rounds, where lavapipe cuts them short; "
        "shorten them, or choose a GPU with --device");
}

vkmini::Image Job::picture(const Variant& variant) const {
    const Resource* shown = inputs_.shown();
    if (shown == nullptr) return {size_.width, size_.height, {0, 0, 0, 255}};
    if (shown->image) return scaledTo(shown->picture(vk_), size_);
    return pictureOfNumbers(shown->layout, shown->read(vk_),
                            variant.invocations[1] > 1 ? variant.invocations[0] : 0, size_.width,
                            size_.height);
}

void Job::save() const {
    for (const auto& [name, file] : subject_.saved) {
        const Resource& resource = inputs_.called(name, "--save");
        if (vkmini::isImageName(file)) {
            saveImage(file, resource.picture(vk_));
        } else {
            vkmini::writeFile(file, resource.read(vk_));
        }
    }
}

void Job::printNotes() const {
    if (!inputs_.madeUp().empty())
        fmt::print(stderr, "note: made up: {}\n", fmt::join(inputs_.madeUp(), ", "));
    for (const std::string& note : pushNotes_.value_or(std::vector<std::string>{}))
        fmt::print(stderr, "note: {}\n", note);
}

} // namespace vkconst
