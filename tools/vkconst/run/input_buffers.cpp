// The part of Inputs that sizes and fills buffers.
#include "base/text.hpp"
#include "run/inputs.hpp"
#include "run/made_up.hpp"

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::Descriptor;
using vkmini::DescriptorKind;
using vkmini::Error;
using vkmini::Member;

constexpr std::uint64_t kMostRawBytes = 4096 * vkmini::kMiB;
constexpr std::uint64_t kMostMadeUpBytes = 256 * vkmini::kMiB;
/// No robustness covers an address, so a made-up buffer behind one leaves ample room.
constexpr std::uint64_t kLeastReferencedBytes = 16 * vkmini::kMiB;

/// The part of a block that is always there.
std::uint64_t fixedBytesOf(const Block& block) {
    std::uint64_t end = 0;
    for (const Member& member : block.members)
        end = std::max<std::uint64_t>(end, member.offset +
                                               (&member == block.openEnd() ? 0 : member.extent()));
    return end;
}

void requireSizeFits(const Resource& resource, const std::string& source) {
    const Block& block = resource.layout;
    const std::uint64_t fixed = fixedBytesOf(block);
    const std::uint64_t size = resource.size;
    if (const Member* open = block.openEnd()) {
        const std::uint32_t stride = open->array[0].stride;
        if (size > 0 && size >= fixed && (size - fixed) % stride == 0) return;
        throw Error("{} has {} bytes, and '{}' takes {}a whole number of elements of {} bytes ({})",
                    source, size, resource.label,
                    fixed > 0 ? fmt::format("{} bytes and then ", fixed) : "", stride,
                    vkmini::printable(open->typeName()));
    }
    if (size < std::max<std::uint64_t>(fixed, 1) ||
        size > vkmini::roundUp<std::uint64_t>(block.offset + block.size, 32))
        throw Error("{} has {} bytes, and '{}' takes {}", source, size, resource.label, fixed);
}

} // namespace

vkmini::Bytes readRawData(const vkmini::Path& file) {
    vkmini::Bytes bytes = vkmini::readFile(file, kMostRawBytes);
    if (bytes.starts_with("\x93NUMPY"))
        throw Error("{} is a .npy file, which starts with a header; write the array with tofile()",
                    file.string());
    return bytes;
}

void Inputs::addBuffer(Resource& resource, vk::BufferUsageFlags usage, std::uint64_t limit,
                       vk::Format texels) {
    std::optional<std::uint64_t> given;
    std::string source;
    const auto take = [&](std::uint64_t size, const std::string& from) {
        if (given && *given != size)
            throw Error("'{}' would have {} bytes by {}, and {} by {}", resource.label, *given,
                        source, size, from);
        given = size;
        source = from;
    };
    for (const std::vector<Assignment>* files : {&subject_.buffers, &subject_.expected}) {
        if (const Assignment* file = givenFor(resource, *files))
            take(readRawData(file->value).size(), file->value);
    }
    if (const Assignment* size = givenFor(resource, subject_.bufferSizes)) {
        const auto bytes = vkmini::parseNumber<std::uint64_t>(size->value);
        if (!bytes)
            throw vkmini::UsageError("--buffer-size takes NAME=BYTES, not '{}'", size->value);
        take(*bytes, "--buffer-size");
    }
    resource.size = given.value_or(vkmini::roundUp<std::uint64_t>(
        std::max(resource.layout.offset + resource.layout.size, 1U), 16));
    if (given) {
        requireSizeFits(resource, source);
    } else if (const Member* open = resource.layout.openEnd();
               open != nullptr && open->offset < limit) {
        double elements = kDefaultJobSide * kDefaultJobSide;
        if (!subject_.isCompute() ||
            std::ranges::any_of(subject_.entry().descriptors, [](const Descriptor& own) {
                return own.kind == DescriptorKind::StorageImage;
            }))
            elements = std::max<double>(elements, 1.0 * size_.width * size_.height);
        for (const auto& [x, y, z] : subject_.invocations)
            elements = std::max(elements, static_cast<double>(x) * static_cast<double>(y) *
                                              static_cast<double>(z));
        const std::uint64_t stride = open->array[0].stride;
        const std::uint64_t most =
            (std::min(limit, std::max<std::uint64_t>(kMostMadeUpBytes, open->offset + stride)) -
             open->offset) /
            stride;
        const auto wanted =
            static_cast<std::uint64_t>(std::min(elements, static_cast<double>(most)));
        resource.size =
            open->offset + std::max<std::uint64_t>({wanted, open->array[0].length, 1}) * stride;
    }
    if (!given && (usage & vk::BufferUsageFlagBits::eShaderDeviceAddress))
        resource.size = std::max(resource.size, kLeastReferencedBytes);
    if (resource.size > limit)
        obstacles_.push_back(fmt::format("'{}' takes {} bytes, past the limit of {} on {}",
                                         resource.label, resource.size, limit, vk_.deviceName()));
    if (!obstacles_.empty()) return;
    resource.create(vk_, usage, texels);
    buffers_.push_back(&resource);
}

void Inputs::addReferences(const vkmini::EntryPoint& entry) {
    if (!subject_.usage.hasAddresses) return;
    const auto add = [&](const std::string& name, const Block& layout) {
        if (references_.contains(name)) return;
        Resource& resource = resources_.emplace_back();
        references_[name] = &resource;
        resource.label = vkmini::printable(name);
        resource.names = {name};
        resource.writable = name != kAnyAddress;
        resource.usage = {.read = true, .written = resource.writable};
        resource.layout = layout;
        // Shaders step from one such block to the next, so a block of fixed size is an array too.
        if (layout.openEnd() == nullptr && !layout.members.empty()) {
            const Member blocks{.name = name,
                                .array = {{0, layout.offset + layout.size}},
                                .kind = Member::Kind::Struct,
                                .members = layout.members};
            resource.layout = {layout.name, 0, 0, {blocks}, ""};
        }
        addBuffer(resource, vk::BufferUsageFlagBits::eShaderDeviceAddress,
                  vk_.properties.limits.maxStorageBufferRange);
    };
    const std::vector<Block>& referenced = subject_.module->reflection.referencedBlocks;
    const std::function<void(const std::vector<Member>&)> visit =
        [&](const std::vector<Member>& members) {
            for (const Member& member : members) {
                if (member.pointee) add(member.name, referenced[*member.pointee]);
                visit(member.members);
            }
        };
    if (entry.pushBlock) visit(entry.pushBlock->members);
    for (const Descriptor& own : entry.descriptors) {
        if (own.block) visit(own.block->members);
    }
    for (const Block& block : referenced) visit(block.members);
    add(kAnyAddress, {});
}

std::optional<std::uint64_t> Inputs::addressFor(const Slot& slot) const {
    const Member& member = *slot.member;
    if (member.pointee && references_.contains(member.name))
        return references_.at(member.name)->contents().address;
    // A shader may make a reference of a uint64_t or a uvec2, and a small number would crash it.
    if (member.scalar.kind != vkmini::Scalar::Kind::Uint || !subject_.usage.hasAddresses)
        return std::nullopt;
    const std::uint64_t any = references_.at(kAnyAddress)->contents().address;
    if (member.scalar.bits == 64 && subject_.usage.castsIntegers) return any;
    if (member.scalar.bits == 32 && member.rows == 2 && subject_.usage.castsPairs)
        return any >> 32 * slot.row;
    return std::nullopt;
}

void Inputs::fillBuffer(Resource& resource, std::set<const Assignment*>& usedUniforms) {
    const Block& block = resource.layout;
    const Assignment* file = givenFor(resource, subject_.buffers);
    vkmini::Bytes bytes = file != nullptr ? readRawData(file->value) : vkmini::Bytes();
    bytes.resize(resource.size);
    // A buffer for results starts as zeros, as counters and sums need.
    const bool isSized = givenFor(resource, subject_.bufferSizes) != nullptr ||
                         givenFor(resource, subject_.expected) != nullptr;
    const bool isForResults = resource.usage.written && (isSized || !resource.usage.read);
    const bool isMadeUp = file == nullptr && !isForResults;
    if (isMadeUp) fillWithDefaults(block, bytes);
    for (const Member& member : block.members) {
        if (!subject_.usage.hasAddresses) break;
        const bool isOpen = &member == block.openEnd();
        const Member unit = isOpen ? elementOf(member) : member;
        forEachNumber(unit, [&](const Slot& slot) {
            const std::optional<std::uint64_t> address = addressFor(slot);
            if (!address || (!slot.member->pointee && !isMadeUp)) return;
            for (std::uint64_t at = slot.offset + (isOpen ? member.offset : 0);
                 at + slot.member->scalar.bytes() <= bytes.size();
                 at += isOpen ? unit.size : bytes.size())
                store(bytes, at, slot.member->scalar, *address);
        });
    }
    std::set<std::uint64_t> given;
    for (const Assignment& uniform : subject_.uniforms) {
        const std::size_t dot = uniform.name.find('.');
        const bool isQualified = dot != std::string::npos &&
                                 resource.isCalled(uniform.name.substr(0, dot)) &&
                                 hasPath(block, uniform.name.substr(dot + 1));
        if (!isQualified && !hasPath(block, uniform.name)) continue;
        try {
            if (!usedUniforms.insert(&uniform).second && !isQualified)
                throw Error("several blocks have it; write {}.{}", resource.label, uniform.name);
            const std::vector<std::uint64_t> offsets = assign(
                block, {uniform.name.substr(isQualified ? dot + 1 : 0), uniform.value}, bytes);
            given.insert(offsets.begin(), offsets.end());
        } catch (const Error& error) {
            throw Error("cannot set {}: {}.\n{} has: {}", uniform.name, error.what(),
                        resource.label, membersOf(block));
        }
    }
    bool allGiven = block.openEnd() == nullptr;
    for (std::size_t i = 0; i < block.members.size() && allGiven && isMadeUp; ++i)
        forEachNumber(block.members[i], [&](const Slot& slot) {
            allGiven = allGiven && given.contains(slot.offset);
        });
    if (isMadeUp && !allGiven) {
        madeUp_.push_back((given.empty() ? "" : "the rest of ") + resource.label);
        madeUpABuffer_ = true;
    }
    resource.fill(vk_, bytes);
}

} // namespace vkconst
