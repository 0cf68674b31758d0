// The part of Inputs that puts a buffer behind each reference.
#include "engine/inputs.hpp"

namespace vkconst {
namespace {

constexpr std::string_view kSteppedThrough = "blocks";

/// Shaders step from one block to the next, so a block of fixed size is an array too.
vkmini::Block asArray(const vkmini::Block& block) {
    if (block.openEnd() != nullptr || block.members.empty()) return block;
    const vkmini::Member blocks{.name = std::string(kSteppedThrough),
                                .array = {{0, block.offset + block.size}},
                                .kind = vkmini::Member::Kind::Struct,
                                .members = block.members};
    return {block.name, 0, 0, {blocks}, ""};
}

/// An address may be a uvec2.
std::uint64_t numbersInAnAddress(const Field& field) {
    return sizeof(vk::DeviceAddress) / field.type().bytes();
}

/// Each element of a short array gets a name, and so a buffer. Those of a long one share.
std::vector<std::string> pathsOf(const Field& field) {
    constexpr std::uint64_t kMostApart = 16;
    std::string path = field.path;
    if (path.starts_with(fmt::format("{}[].", kSteppedThrough)))
        return {path.substr(path.find('.') + 1)};
    const std::uint64_t count = field.size() / numbersInAnAddress(field);
    const std::size_t brackets = path.find("[]");
    if (count > kMostApart || brackets == path.npos || brackets != path.rfind("[]")) return {path};
    std::vector<std::string> paths;
    for (std::uint64_t i = 0; i < count; ++i)
        paths.push_back(std::string(path).insert(brackets + 1, std::to_string(i)));
    return paths;
}

} // namespace

bool Inputs::holdsAddresses(const Field& field) const {
    using enum vkmini::Scalar::Kind;
    const ModuleUsage& usage = subject_.usage;
    // A shader may make a reference of a uint64_t or a uvec2, and a small number would crash it.
    return field.member.pointee ||
           (usage.castsIntegers && field.type() == vkmini::Scalar{Uint, 64}) ||
           (usage.castsPairs && field.type() == vkmini::Scalar{Uint, 32} && field.member.rows == 2);
}

void Inputs::declareReferences(const vkmini::Block& block, const std::string& holder,
                               bool isBehindOne) {
    constexpr std::size_t kMostBuffers = 256;
    if (!subject_.usage.hasAddresses || !obstacles_.empty()) return;
    const vkmini::Scalar castTo = subject_.usage.castTo;
    for (const Field& field : fieldsOf(block, kMostDataBytes)) {
        if (!holdsAddresses(field) || references_.contains(holder + field.path)) continue;
        const std::optional<std::size_t> pointee = field.member.pointee;
        for (const std::string& path : pathsOf(field)) {
            Resource& resource = resources_.emplace_back();
            references_[holder + field.path].push_back(&resource);
            resource.place = resource.label = holder + path;
            resource.names = {{resource.label}, {path, false}, {field.member.name, false}};
            resource.writable = true;
            resource.usage = {
                .read = true, .written = true, .atomic = subject_.usage.hasAtomicsBehindReferences};
            resource.layout = pointee ? asArray(subject_.referencedBlocks[*pointee])
                                      : arrayOf("numbers", castTo, 1, castTo.bytes());
            // Further down, references go by their type, so that a list or a tree has an end.
            const std::string inner = isBehindOne ? resource.layout.name : resource.label;
            buffers_.push_back({&resource,
                                vk::BufferUsageFlagBits::eShaderDeviceAddress,
                                vk_.properties.limits.maxStorageBufferRange,
                                {},
                                inner + '.'});
        }
    }
    if (buffers_.size() > kMostBuffers)
        obstacles_.push_back(
            fmt::format("its references are past the limit of {} buffers", kMostBuffers));
}

void Inputs::storeAddresses(const vkmini::Block& block, const std::string& holder,
                            bool evenIntegers, vkmini::Bytes& bytes,
                            std::set<std::uint64_t>& offsets) const {
    if (!subject_.usage.hasAddresses) return;
    for (const Field& field : fieldsOf(block, bytes.size())) {
        const auto found = references_.find(holder + field.path);
        if (found == references_.end() || !(field.member.pointee || evenIntegers)) continue;
        const std::vector<const Resource*>& targets = found->second;
        const std::uint64_t parts = numbersInAnAddress(field);
        for (std::uint64_t i = 0; i < field.size(); ++i) {
            const vk::DeviceAddress address = targets[i / parts % targets.size()]->address();
            store(bytes, field.offsetOf(i), field.type(),
                  address >> (i % parts * field.type().bits));
            if (block.openEnd() == nullptr) offsets.insert(field.offsetOf(i));
        }
    }
}

} // namespace vkconst
