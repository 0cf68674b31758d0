// The part of Inputs that declares resources, and finds them by name.
#include "engine/inputs.hpp"

#include "base/text.hpp"
#include "edit/adapt.hpp"

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::Descriptor;
using vkmini::DescriptorKind;
using vkmini::Error;
using vkmini::Member;

std::vector<Resource::Name> namesOf(const std::vector<const Descriptor*>& views,
                                    std::size_t usualView, std::uint32_t element) {
    const Descriptor& first = *views[0];
    std::vector<Resource::Name> names{
        {fmt::format("{}:{}", first.set, first.binding), true, usualView}};
    if (first.image) names.push_back({std::to_string(first.binding)});
    for (std::size_t i = 0; i < views.size(); ++i) {
        const Descriptor& view = *views[i];
        if (!view.name.empty()) names.push_back({view.name, true, i});
        if (!view.block) continue;
        if (!view.block->name.empty()) names.push_back({view.block->name, false, i});
        // A block with no instance name is known to its shader only by its members.
        if (view.name.empty() && view.block->members.size() == 1)
            names.push_back({view.block->members[0].name, false, i});
    }
    for (std::size_t i = 0, plain = names.size(); i < plain && first.count > 1; ++i)
        names.push_back(
            {fmt::format("{}[{}]", names[i].text, element), names[i].isOwn, names[i].view});
    return names;
}

vkmini::EntryPoint entryForAll(const Subject& subject) {
    constexpr std::size_t kMostFailures = 256;
    std::map<std::size_t, vkmini::EntryPoint> byBuild;
    std::size_t failures = 0;
    for (const std::size_t index : subject.chosen) {
        const std::size_t build = subject.combinations.buildOf(index);
        try {
            if (!byBuild.contains(build) && failures < kMostFailures)
                byBuild.emplace(build, subject.entryOf(index));
        } catch (const Error&) { // that variant will say so itself
            ++failures;
        }
    }
    if (byBuild.empty()) return subject.entryOfBuild(0);
    vkmini::EntryPoint entry = byBuild.extract(byBuild.begin()).mapped();
    for (const auto& [build, other] : byBuild) {
        entry.descriptors.insert(entry.descriptors.end(), other.descriptors.begin(),
                                 other.descriptors.end());
        if (other.inputs.size() > entry.inputs.size()) entry.inputs = other.inputs;
        if (other.outputs.size() > entry.outputs.size()) entry.outputs = other.outputs;
    }
    return entry;
}

} // namespace

Inputs::Inputs(const vkmini::Vk& vk, const Subject& subject, const MakingUp& how)
    : vk_(vk), subject_(subject), given_(subject.plan.given), style_(how.style), room_(how.room),
      entry_(how.only ? subject.entryOf(*how.only) : entryForAll(subject)),
      obstacles_(subject.obstacles) {
    const vkmini::EntryPoint& entry = entry_;
    requireWithinLimits(entry);
    std::map<Place, Views> bindings;
    for (const Descriptor& own : entry.descriptors)
        bindings[{own.set, own.binding}].push_back(&own);
    for (const auto& [place, views] : bindings) declareBinding(views);
    if (entry.pushBlock) declareReferences(*entry.pushBlock, "", false);
    for (std::size_t done = 0; done < buffers_.size();) { // each may add more
        const PlannedBuffer& buffer = buffers_[done++];
        declareReferences(buffer.resource->layout, buffer.holder,
                          buffer.usage == vk::BufferUsageFlagBits::eShaderDeviceAddress);
    }
    if (!subject.isCompute()) declareTargets(entry);
    if (entry.stage == vkmini::Stage::Vertex) declareVertices();
    requireAllNamesKnown();

    for (const auto& [resource, declared] : std::exchange(images_, {}))
        supplyImage(*resource, *declared);
    supplyBuffers();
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
        if (entry.stage == vkmini::Stage::Fragment &&
            (input.location + input.vectors() * input.locationsPerVector()) * 4 >
                limits.maxFragmentInputComponents)
            obstacles_.push_back(
                fmt::format("the input '{}' at location {} is past the limit of {}",
                            vkmini::printable(input.name), input.location, vk_.deviceName()));
    }
}

void Inputs::declareBinding(const Views& views) {
    using enum DescriptorKind;
    using BufferUsage = vk::BufferUsageFlagBits;
    // Of several views, one that writes tells the most about the types of the result.
    const auto usual = std::ranges::max_element(views, {}, [](const Descriptor* view) {
        return std::pair(!view->readOnly,
                         view->block ? view->block->offset + view->block->size : 0);
    });
    const Descriptor& declared = **usual;
    const Place place(declared.set, declared.binding);
    const vk::PhysicalDeviceLimits& limits = vk_.properties.limits;
    if (!declared.block) addSampler(declared);
    if (!declared.image && !declared.block) return;

    for (std::uint32_t element = 0; element < std::clamp(declared.count, 1U, 2 * kBindlessLength);
         ++element) {
        Resource& resource = resources_.emplace_back();
        elements_[place].push_back(&resource);
        resource.label =
            declared.label() + (declared.count > 1 ? fmt::format("[{}]", element) : "");
        resource.names = namesOf(views, usual - views.begin(), element);
        resource.place = resource.names[0].text;
        resource.writable = !declared.readOnly;
        resource.usage = subject_.usage.of(place);
        if (declared.block) {
            for (const Descriptor* view : views)
                resource.views.push_back(view->block.value_or(Block{}));
            resource.layout = *declared.block;
            const bool isUniform = declared.kind == UniformBuffer;
            buffers_.push_back(
                {&resource,
                 isUniform ? BufferUsage::eUniformBuffer : BufferUsage::eStorageBuffer,
                 isUniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange,
                 {},
                 resource.label + '.'});
        } else if (declared.image && declared.image->shape == vkmini::ImageType::Shape::Buffer) {
            const TexelFormat format = formatFor(*declared.image);
            resource.layout = layoutOf(format);
            buffers_.push_back(
                {&resource,
                 declared.kind == UniformTexelBuffer ? BufferUsage::eUniformTexelBuffer
                                                     : BufferUsage::eStorageTexelBuffer,
                 std::uint64_t{limits.maxTexelBufferElements} * format.bytes(), format.format});
        } else {
            resource.image.emplace();
            images_.emplace_back(&resource, &declared);
        }
    }
}

std::vector<Inputs::Named> Inputs::called(const std::string& name, const char* flag) const {
    std::vector<Named> found;
    for (const bool isOwn : {true, false}) {
        for (const Resource& resource : resources_) {
            const auto match = std::ranges::find_if(resource.names, [&](const Resource::Name& own) {
                return own.text == name && own.isOwn == isOwn;
            });
            if (match == resource.names.end()) continue;
            found.push_back({&resource, resource.views.empty() ? &resource.layout
                                                               : &resource.views[match->view]});
        }
        if (!found.empty()) break;
    }
    if (!found.empty() && found.front().resource->place == found.back().resource->place)
        return found;
    std::vector<std::string> all;
    for (const Resource& resource : resources_) {
        all.push_back(resource.place == resource.label
                          ? resource.label
                          : fmt::format("{} ({})", resource.label, resource.place));
    }
    throw Error(
        "{}: {} '{}'.\nThe shader has: {}", flag,
        found.empty() ? "there is no buffer or image" : "several buffers or images are called",
        vkmini::printable(name), all.empty() ? "none" : fmt::format("{}", fmt::join(all, ", ")));
}

const Assignment* Inputs::givenFor(const Resource& resource,
                                   const std::vector<Assignment>& list) const {
    const auto found = std::find_if(list.rbegin(), list.rend(), [&](const Assignment& given) {
        return std::ranges::count(called(given.name, ""), &resource, &Named::resource) > 0;
    });
    return found != list.rend() ? &*found : nullptr;
}

void Inputs::requireAllNamesKnown() const {
    const auto first = [&](const Assignment& given, const char* flag) -> const Resource& {
        return *called(given.name, flag)[0].resource;
    };
    for (const auto& [flag, list] :
         {std::pair("--buffer", &given_.buffers), {"--buffer-size", &given_.bufferSizes}}) {
        for (const Assignment& given : *list) {
            if (first(given, flag).image)
                throw Error("{}: '{}' is an image; give it a --texture", flag, given.name);
        }
    }
    for (const Assignment& given : given_.textures) {
        if (!first(given, "--texture").image)
            throw Error("--texture: '{}' is a buffer; give it a --buffer", given.name);
        if (first(given, "--texture").isAttachment())
            throw Error("--texture: '{}' is an output", given.name);
    }
    for (const Assignment& given : given_.saved) {
        if (!first(given, "--save").image && vkmini::isImageName(given.value))
            throw Error("'{}' is a buffer; give it a file that is no .png or .ppm", given.name);
    }
    for (const Assignment& given : given_.expected) {
        if (!first(given, "--expect").writable)
            throw Error("--expect: the shader only reads '{}'", given.name);
    }
}

const Resource* Inputs::shown() const {
    const auto merit = [&](const Resource& resource) {
        return std::tuple(resource.writable && resource.canBeRead(), resource.usage.written,
                          &resource == shownTarget_, resource.image.has_value(),
                          !resource.usage.read);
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
    for (const Field& field : makesUpPush() ? fieldsOf(block, bytes.size()) : std::vector<Field>())
        makeUp(field, bytes, field.offsets[0], style_);
    storeAddresses(block, "", true, bytes, given);
    for (const Assignment& value : given_.push) {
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
            some = some || given.contains(slot.offset);
            all = all && given.contains(slot.offset);
        });
        if (!all) notGiven.push_back((some ? "the rest of " : "") + labelOf(block.members[i], i));
    }
    return bytes;
}

std::string Inputs::problemWith(const vkmini::EntryPoint& entry) const {
    for (const Descriptor& own : entry.descriptors) {
        if (!own.block || own.block->members.empty()) continue;
        const Member& last = *std::ranges::max_element(own.block->members, {}, &Member::offset);
        const Resource& resource = *elements_.at({own.set, own.binding})[0];
        if (const std::uint64_t end = last.offset + last.extent(); end > resource.size) {
            return fmt::format("'{}' would take {} bytes, and its buffer has {}; give a larger "
                               "--buffer or --buffer-size",
                               resource.label, end, resource.size);
        }
    }
    for (const vkmini::Varying& input : entry.inputs) {
        const auto fed =
            std::ranges::find(entry_.inputs, input.location, &vkmini::Varying::location);
        if (entry.stage == vkmini::Stage::Vertex &&
            (fed == entry_.inputs.end() || fed->type.typeName() != input.type.typeName()))
            return "its vertex inputs are not those of the other variants; give it a job of its "
                   "own";
    }
    for (const vkmini::Varying& output : entry.outputs) {
        if (!colors_.contains(static_cast<std::uint32_t>(output.location + output.vectors() - 1)))
            return "it has more outputs than the first variant; put the one with the most first";
    }
    return {};
}

Extent Inputs::defaultInvocations(const Extent& workgroup) const {
    if (!subject_.isCompute()) return workgroup;
    if (const Resource* result = shown(); result != nullptr && result->image) {
        const vk::Extent3D& extent = result->image->extent;
        return {extent.width, extent.height, extent.depth * result->image->layers};
    }
    const auto longest = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(givenLengths_.empty() ? 0 : *givenLengths_.rbegin(), UINT32_MAX));
    // Nothing guards a reference, so a job that has them does not reach past its data.
    constexpr std::uint32_t kCheckedJobSide = 16; // what it writes is stored
    const std::uint32_t usual =
        subject_.plan.goal == Goal::Check ? kCheckedJobSide : kDefaultJobSide;
    const std::uint32_t least = subject_.usage.hasAddresses && longest > 0 ? 1 : usual;
    const vk::Extent3D picture = givenExtent_.value_or(vk::Extent3D());
    if (workgroup[1] == 1)
        return {std::max({longest, least * least, picture.width * picture.height}), 1, 1};
    if (givenExtent_) return {std::max(picture.width, least), std::max(picture.height, least), 1};
    const std::uint32_t side =
        std::max(static_cast<std::uint32_t>(std::ceil(std::sqrt(longest))), least);
    return {side, side, 1};
}

std::string Inputs::namesOfReadBlank() const {
    std::vector<std::string> names;
    for (const Resource& resource : resources_) {
        if (readBlank_.contains(&resource)) names.push_back(resource.label);
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

bool Inputs::guessesAtRoom() const {
    return entry_.stage != vkmini::Stage::Vertex && (!givenLengths_.empty() || givenExtent_) &&
           std::ranges::any_of(buffers_, [](const PlannedBuffer& buffer) {
               return !buffer.isSized && buffer.resource->isForResults &&
                      buffer.resource->layout.openEnd() != nullptr;
           });
}

bool Inputs::guessesAtJob() const {
    const bool drawsAnImage = shown() != nullptr && shown()->image;
    return subject_.isCompute() && subject_.invocations.empty() && !drawsAnImage &&
           (!givenLengths_.empty() || givenExtent_);
}

} // namespace vkconst
