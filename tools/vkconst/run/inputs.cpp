#include "run/inputs.hpp"

#include "base/text.hpp"
#include "edit/adapt.hpp"
#include "run/made_up.hpp"

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::Descriptor;
using vkmini::DescriptorKind;
using vkmini::Error;
using vkmini::Member;
using Shape = vkmini::ImageType::Shape;

std::vector<std::string> namesOf(const std::vector<const Descriptor*>& views,
                                 std::uint32_t element) {
    std::vector<std::string> names{fmt::format("{}:{}", views[0]->set, views[0]->binding)};
    if (views[0]->image) names.push_back(std::to_string(views[0]->binding));
    for (const Descriptor* view : views) {
        if (!view->name.empty()) names.push_back(view->name);
        if (view->block && !view->block->name.empty()) names.push_back(view->block->name);
        // A block with no instance name is known to its shader only by its members.
        if (view->block && view->name.empty() && view->block->members.size() == 1)
            names.push_back(view->block->members[0].name);
    }
    for (std::size_t i = 0, plain = names.size(); i < plain && views[0]->count > 1; ++i)
        names.push_back(fmt::format("{}[{}]", names[i], element));
    return names;
}

} // namespace

Error refusal(const Subject& subject, const std::vector<std::string>& obstacles) {
    return Error("cannot supply all that {} needs:\n- {}", subject.module->name,
                 fmt::join(obstacles, "\n- "));
}

const Assignment* Inputs::givenFor(const Resource& resource, const std::vector<Assignment>& list) {
    const auto found = std::find_if(list.rbegin(), list.rend(), [&](const Assignment& given) {
        return resource.isCalled(given.name);
    });
    return found != list.rend() ? &*found : nullptr;
}

Inputs::Inputs(const vkmini::Vk& vk, const Subject& subject, vk::Extent2D size)
    : vk_(vk), subject_(subject), size_(size), obstacles_(subject.obstacles) {
    vkmini::EntryPoint entry = subject.entry();
    for (std::size_t i = 0; i < std::min<std::size_t>(subject.combinations.size(), 256); ++i) {
        try {
            entry = subject.module->entryWith(subject.entryIndex, subject.combinations.bits(i));
            break;
        } catch (const Error&) { // that variant will say so itself
            continue;
        }
    }
    requireWithinLimits(entry);
    std::map<Place, Views> bindings;
    for (const Descriptor& own : entry.descriptors)
        bindings[{own.set, own.binding}].push_back(&own);
    for (const auto& [place, views] : bindings) addBinding(views);
    addReferences(entry);
    if (!subject.isCompute()) addTarget(entry);
    if (!obstacles_.empty()) throw refusal(subject, obstacles_);
    requireAllNamesKnown();

    std::set<const Assignment*> used;
    for (Resource* buffer : buffers_) fillBuffer(*buffer, used);
    for (const Assignment& uniform : subject.uniforms) {
        if (used.contains(&uniform)) continue;
        std::vector<std::string> blocks;
        for (const Resource* buffer : buffers_)
            blocks.push_back(fmt::format("{} {{ {} }}", buffer->label, membersOf(buffer->layout)));
        throw Error("cannot set {}: no block has such a member.\nThe shader has: {}", uniform.name,
                    blocks.empty() ? "no blocks" : fmt::format("{}", fmt::join(blocks, ", ")));
    }
}

void Inputs::requireWithinLimits(const vkmini::EntryPoint& entry) {
    using enum DescriptorKind;
    const vk::PhysicalDeviceLimits& limits = vk_.properties.limits;
    const std::vector<vkmini::LayoutBinding> layout = bindingsOf(std::span(&entry, 1));
    const auto requireAtMost = [&](std::uint64_t limit, const char* what,
                                   const std::set<DescriptorKind>& kinds) {
        std::uint64_t count = 0;
        for (const vkmini::LayoutBinding& slot : layout)
            count += kinds.contains(slot.kind) ? slot.count : 0;
        if (count > limit)
            obstacles_.push_back(fmt::format("it has {} {}, and {} allows {}", count, what,
                                             vk_.deviceName(), limit));
    };
    requireAtMost(limits.maxPerStageDescriptorSamplers, "samplers",
                  {Sampler, CombinedImageSampler});
    requireAtMost(limits.maxPerStageDescriptorSampledImages, "textures",
                  {SampledImage, CombinedImageSampler, UniformTexelBuffer});
    requireAtMost(limits.maxPerStageDescriptorStorageImages, "storage images",
                  {StorageImage, StorageTexelBuffer});
    requireAtMost(limits.maxPerStageDescriptorUniformBuffers, "uniform buffers", {UniformBuffer});
    requireAtMost(limits.maxPerStageDescriptorStorageBuffers, "storage buffers", {StorageBuffer});
    if (!layout.empty() && layout.back().set >= limits.maxBoundDescriptorSets)
        obstacles_.push_back(fmt::format("it uses set {}, and {} has {} sets", layout.back().set,
                                         vk_.deviceName(), limits.maxBoundDescriptorSets));
    for (const vkmini::Varying& input : entry.inputs) {
        if ((input.location + input.vectors() * input.locationsPerVector()) * 4 >
            limits.maxFragmentInputComponents)
            obstacles_.push_back(
                fmt::format("the input '{}' at location {} is past the limit of {}",
                            vkmini::printable(input.name), input.location, vk_.deviceName()));
    }
}

void Inputs::addBinding(const Views& views) {
    using enum DescriptorKind;
    using BufferUsage = vk::BufferUsageFlagBits;
    // Of several views, one that writes tells the most about the types of the result.
    const Descriptor& declared = **std::ranges::max_element(
        views, {}, [](const Descriptor* view) { return !view->readOnly; });
    const Place place(declared.set, declared.binding);
    const Usage usage = subject_.usage.of(place);
    const vk::PhysicalDeviceLimits& limits = vk_.properties.limits;

    // Integers and depths may not be filtered, and a separate sampler may meet any of the images.
    const auto isUnfiltered = [&](const Descriptor& own) {
        return own.image && (own.image->texel.kind != vkmini::Scalar::Kind::Float ||
                             subject_.usage.of({own.set, own.binding}).compared);
    };
    const bool nearest =
        declared.image
            ? isUnfiltered(declared)
            : std::ranges::any_of(subject_.entry().descriptors, [&](const Descriptor& other) {
                  return other.kind == SampledImage && isUnfiltered(other);
              });
    const vk::Filter filter = nearest ? vk::Filter::eNearest : vk::Filter::eLinear;
    constexpr auto kClamp = vk::SamplerAddressMode::eClampToEdge;
    vk::SamplerCreateInfo sampler({}, filter, filter, vk::SamplerMipmapMode::eNearest, kClamp,
                                  kClamp, kClamp);
    if (usage.compared) sampler.setCompareEnable(VK_TRUE).setCompareOp(vk::CompareOp::eLessOrEqual);
    if (!declared.block) samplers_[place] = vk_.device->createSamplerUnique(sampler);
    if (!declared.image && !declared.block) return;

    for (std::uint32_t element = 0; element < std::clamp(declared.count, 1U, 2 * kBindlessLength);
         ++element) {
        Resource& resource = resources_.emplace_back();
        elements_[place].push_back(&resource);
        resource.label =
            declared.label() + (declared.count > 1 ? fmt::format("[{}]", element) : "");
        resource.names = namesOf(views, element);
        resource.writable = !declared.readOnly;
        resource.usage = usage;
        if (declared.block) {
            const bool isUniform = declared.kind == UniformBuffer;
            resource.layout = *declared.block;
            addBuffer(resource,
                      isUniform ? BufferUsage::eUniformBuffer : BufferUsage::eStorageBuffer,
                      isUniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange);
        } else if (declared.image && declared.image->shape == Shape::Buffer) {
            const TexelFormat format = formatFor(*declared.image);
            resource.layout = layoutOf(format);
            addBuffer(resource,
                      declared.kind == UniformTexelBuffer ? BufferUsage::eUniformTexelBuffer
                                                          : BufferUsage::eStorageTexelBuffer,
                      std::uint64_t{limits.maxTexelBufferElements} * format.bytes(), format.format);
        } else {
            addImage(resource, declared, usage.compared);
        }
    }
}

void Inputs::addImage(Resource& resource, const Descriptor& declared, bool isCompared) {
    constexpr std::uint32_t kVolumeSide = 32, kLayers = 5, kFaces = 6; // so that index 4 exists
    const vkmini::ImageType type = declared.image.value_or(vkmini::ImageType{});
    const Assignment* file = givenFor(resource, subject_.textures);
    vkmini::Image picture = file != nullptr ? vkmini::loadImage(file->value) : vkmini::Image();
    vk::Extent3D extent(file != nullptr ? vk::Extent2D(picture.width, picture.height) : size_, 1);
    if (file == nullptr && type.shape == Shape::Volume)
        extent = vk::Extent3D(kVolumeSide, kVolumeSide, kVolumeSide);
    if (file == nullptr && type.shape == Shape::Cube)
        extent.width = extent.height = std::min(extent.width, extent.height);
    if (type.shape == Shape::Line) extent.height = 1;
    ImageShape shape{type, isCompared ? kDepthFormat : formatFor(type), extent,
                     (type.arrayed ? kLayers : 1) * (type.shape == Shape::Cube ? kFaces : 1)};
    if (declared.kind == DescriptorKind::StorageImage)
        shape.usage = vk::ImageUsageFlagBits::eStorage;
    std::string problem = shape.problemOn(vk_);
    if (type.shape == Shape::Cube && extent.width != extent.height)
        problem = "a cube takes a square picture";
    if (file != nullptr && type.multisampled)
        problem = "no file can be loaded into a multisampled image";
    if (!problem.empty())
        obstacles_.push_back(
            fmt::format("'{}' ({}): {}", resource.label, declared.typeName(), problem));
    if (!obstacles_.empty()) return;

    resource.image = shape;
    resource.create(vk_, {});
    if (file == nullptr && resource.usage.written) {
        const std::uint8_t alpha = shape.format.isInteger() ? 0 : 255;
        picture = vkmini::Image(extent.width, extent.height, {0, 0, 0, alpha});
    } else if (file == nullptr) {
        picture = testPicture(extent.width, extent.height, shape.format.isInteger());
        madeUp_.push_back(resource.label);
    }
    const vkmini::Bytes layer = encodeTexels(picture, shape.format);
    vkmini::Bytes texels;
    while (texels.size() < resource.size) texels += layer;
    resource.fill(vk_, vkmini::ByteView(texels).substr(0, resource.size));
}

void Inputs::addTarget(const vkmini::EntryPoint& entry) {
    vkmini::ImageType type;
    type.texel = entry.outputs.empty() ? vkmini::Scalar{vkmini::Scalar::Kind::Float}
                                       : entry.outputs[0].type.scalar;
    Resource& resource = resources_.emplace_back();
    resource.label = entry.outputs.empty() || entry.outputs[0].name.empty()
                         ? "output"
                         : vkmini::printable(entry.outputs[0].name);
    resource.names = {resource.label};
    resource.writable = true;
    resource.usage.written = !entry.outputs.empty();
    resource.image = {type, formatFor(type), vk::Extent3D(size_, 1), 1,
                      vk::ImageUsageFlagBits::eColorAttachment};
    requireDrawableSize(vk_, size_);
    resource.create(vk_, {});
    resource.fill(vk_, vkmini::Bytes(resource.size, '\0'));
    target_ = &resource;
}

const Resource& Inputs::called(const std::string& name, const char* flag) const {
    std::vector<const Resource*> found;
    std::vector<std::string> all;
    for (const Resource& resource : resources_) {
        if (resource.isCalled(name)) found.push_back(&resource);
        if (resource.label != kAnyAddress)
            all.push_back(resource.names[0] == resource.label
                              ? resource.label
                              : fmt::format("{} ({})", resource.label, resource.names[0]));
    }
    // The elements of one array share its name.
    if (!found.empty() && found.front()->names[0] == found.back()->names[0]) return *found[0];
    throw Error(
        "{}: {} '{}'.\nThe shader has: {}", flag,
        found.empty() ? "there is no buffer or image" : "several buffers or images are called",
        vkmini::printable(name), all.empty() ? "none" : fmt::format("{}", fmt::join(all, ", ")));
}

void Inputs::requireAllNamesKnown() const {
    for (const auto& [flag, list] :
         {std::pair("--buffer", &subject_.buffers), {"--buffer-size", &subject_.bufferSizes}}) {
        for (const Assignment& given : *list) {
            if (called(given.name, flag).image)
                throw Error("{}: '{}' is an image; give it a --texture", flag, given.name);
        }
    }
    for (const Assignment& given : subject_.textures) {
        if (!called(given.name, "--texture").image)
            throw Error("--texture: '{}' is a buffer; give it a --buffer", given.name);
    }
    for (const Assignment& given : subject_.saved) called(given.name, "--save");
    for (const Assignment& given : subject_.expected) {
        if (!called(given.name, "--expect").writable)
            throw Error("--expect: the shader only reads '{}'", given.name);
    }
}

const Resource* Inputs::shown() const {
    const auto merit = [&](const Resource& resource) {
        return std::tuple(resource.writable && resource.canBeRead(), resource.usage.written,
                          &resource == target_, resource.image.has_value(), !resource.usage.read);
    };
    const auto best = std::ranges::max_element(resources_, {}, merit);
    return best != resources_.end() && std::get<0>(merit(*best)) ? &*best : nullptr;
}

std::vector<vkmini::Binding> Inputs::bindings(const std::vector<vkmini::LayoutBinding>& layout,
                                              std::uint32_t set) const {
    std::vector<vkmini::Binding> result;
    for (const vkmini::LayoutBinding& slot : layout) {
        const auto resources = elements_.find({slot.set, slot.binding});
        const auto sampler = samplers_.find({slot.set, slot.binding});
        if (slot.set != set || (resources == elements_.end() && sampler == samplers_.end()))
            continue;
        const vk::Sampler handle = sampler != samplers_.end() ? *sampler->second : vk::Sampler();
        for (std::uint32_t element = 0; element < slot.count; ++element) {
            result.push_back(
                resources == elements_.end()
                    ? vkmini::Binding{slot.binding, vk::DescriptorType::eSampler, {handle}}
                    : resources->second[element % resources->second.size()]->binding(
                          slot.binding, slot.kind, handle));
            result.back().element = element;
        }
    }
    return result;
}

vkmini::Bytes Inputs::pushBytes(const Block& block, std::vector<std::string>& notGiven) const {
    vkmini::Bytes bytes(block.rangeEnd(), '\0');
    std::set<std::uint64_t> given;
    for (const Assignment& value : subject_.push) {
        try {
            const std::vector<std::uint64_t> offsets = assign(block, value, bytes);
            given.insert(offsets.begin(), offsets.end());
        } catch (const Error& error) {
            throw Error("cannot push {}: {}.\nThe shader has: {}", value.name, error.what(),
                        membersOf(block));
        }
    }
    for (std::size_t i = 0; i < block.members.size(); ++i) {
        bool some = false, all = true;
        forEachNumber(block.members[i], [&](const Slot& slot) {
            const std::optional<std::uint64_t> address =
                given.contains(slot.offset) ? std::nullopt : addressFor(slot);
            if (address) store(bytes, slot.offset, slot.member->scalar, *address);
            const bool isSet = address || given.contains(slot.offset);
            some = some || isSet;
            all = all && isSet;
        });
        if (!all) notGiven.push_back((some ? "the rest of " : "") + labelOf(block.members[i], i));
    }
    return bytes;
}

std::string Inputs::problemWith(const vkmini::EntryPoint& entry) const {
    for (const Descriptor& own : entry.descriptors) {
        const Member* open = own.block ? own.block->openEnd() : nullptr;
        if (open == nullptr) continue;
        const Resource& resource = *elements_.at({own.set, own.binding})[0];
        if (const std::uint64_t end = open->offset + open->extent(); end > resource.size) {
            return fmt::format("'{}' would take {} bytes, and its buffer has {}; give a larger "
                               "--buffer or --buffer-size",
                               resource.label, end, resource.size);
        }
    }
    return {};
}

Extent Inputs::defaultInvocations(const Extent& workgroup) const {
    if (const Resource* result = shown(); result != nullptr && result->image) {
        const vk::Extent3D& extent = result->image->extent;
        return {extent.width, extent.height, extent.depth * result->image->layers};
    }
    if (workgroup[1] > 1) return {kDefaultJobSide, kDefaultJobSide, 1};
    return {kDefaultJobSide * kDefaultJobSide, 1, 1};
}

} // namespace vkconst
