#include "run/checker.hpp"

#include "base/text.hpp"

#include <numeric>

namespace vkconst {
namespace {

using vkmini::Member;
using vkmini::use::kAny;

// A rule says what a word of 32 bits holds: x has flags for real numbers, y the bits that must be
// equal. Padding has neither.
const vkmini::Glsl kCompare{"compare.comp", vkmini::here(), R"(
#version 460
layout(local_size_x = 128) in;
layout(push_constant) uniform Shape { uint words, headWords, periodWords, slot; float tolerance; bool surveys; };
layout(binding = 0) readonly buffer Actual { uint actual[]; };
layout(binding = 1) readonly buffer Expected { uint expected[]; };
layout(binding = 2) readonly buffer Rules { uvec2 rules[]; };
layout(binding = 3) buffer Tally { uvec4 tally[]; };  // wrong words, the first of them, the largest value
const uint FLOAT = 1, LOW_HALF = 2, HIGH_HALF = 4, DOUBLE = 8, LEVELS = 16;

float largest = 0.0, least;

// By their bits, because a driver may assume that there is no infinity or NaN.
bool isClose(uint a, uint b, uint infinity, float x, float y) {
    uint size = infinity | (infinity - 1);
    if ((a & infinity) == infinity || (b & infinity) == infinity)
        return a == b || ((a & size) > infinity && (b & size) > infinity);
    largest = max(largest, abs(y));
    return abs(x - y) <= tolerance * max(least, abs(y));
}

bool isRight(uint i) {
    uvec2 rule = rules[i < headWords ? i : headWords + (i - headWords) % periodWords];
    uint b = expected[i], a = surveys ? b : actual[i];
    bool right = ((a ^ b) & rule.y) == 0;
    if ((rule.x & FLOAT) != 0) right = isClose(a, b, 0x7f800000, uintBitsToFloat(a), uintBitsToFloat(b));
    for (int part = 0; part < 2; ++part) {
        if ((rule.x & LOW_HALF << part) == 0) continue;
        uint x = a >> 16 * part & 0xffff, y = b >> 16 * part & 0xffff;
        right = right && isClose(x, y, 0x7c00, unpackHalf2x16(x).x, unpackHalf2x16(y).x);
    }
    if ((rule.x & LEVELS) != 0)  // rounding may go either way
        right = all(lessThanEqual(abs(unpackUnorm4x8(a) - unpackUnorm4x8(b)), vec4(max(tolerance, 0.004))));
#ifdef HAS_DOUBLES
    if ((rule.x & DOUBLE) != 0) {
        uvec2 y = uvec2(b, expected[i + 1]), x = surveys ? y : uvec2(a, actual[i + 1]);
        bool finite = (x.y & 0x7ff00000) != 0x7ff00000 && (y.y & 0x7ff00000) != 0x7ff00000;
        double error = abs(packDouble2x32(x) - packDouble2x32(y));
        if (finite) largest = max(largest, float(abs(packDouble2x32(y))));
        right = finite ? error <= tolerance * max(least, abs(packDouble2x32(y))) : isClose(x.y, y.y, 0x7ff00000, 0, 0);
    }
#endif
    return right;
}

void main() {
    uint wrong = 0, first = ~0u;
    least = surveys ? 1.0 : min(1.0, uintBitsToFloat(tally[slot].z));
    for (uint i = gl_GlobalInvocationID.x; i < words; i += gl_NumWorkGroups.x * 128) {
        if (isRight(i)) continue;
        ++wrong;
        first = min(first, i);
    }
    if (surveys) atomicMax(tally[slot].z, floatBitsToUint(largest));
    if (wrong == 0) return;
    atomicAdd(tally[slot].x, wrong);
    atomicMin(tally[slot].y, first);
}
)"};

constexpr std::uint32_t kFloat = 1, kLowHalf = 2, kDouble = 8, kLevels = 16;

using Rule = std::array<std::uint32_t, 2>;
using Tally = std::array<std::uint32_t, 4>;

/// The array that ends a block. Its rules repeat, so they take no room for each element.
const Member* repeatingPart(const vkmini::Block& block) {
    const auto last = std::ranges::max_element(block.members, {}, &Member::offset);
    return last != block.members.end() && !last->array.empty() ? &*last : nullptr;
}

/// Calls `visit` for the numbers that start before byte `end`.
void forNumbersBefore(const vkmini::Block& block, std::uint64_t end,
                      const std::function<void(const Slot&)>& visit) {
    const Member* repeating = repeatingPart(block);
    for (const Member& member : block.members) {
        if (&member != repeating) forEachNumber(member, visit);
    }
    if (repeating == nullptr) return;
    Member element = elementOf(*repeating);
    for (std::uint64_t at = repeating->offset; at < end; at += element.size) {
        forEachNumber(element, [&](Slot slot) {
            slot.offset += at;
            if (slot.offset < end) visit(slot);
        });
    }
}

std::vector<Rule> rulesFor(const Resource& resource, std::uint32_t words) {
    std::vector<Rule> rules(words);
    if (resource.image && resource.image->format.coding == TexelFormat::Coding::Unorm &&
        resource.image->format.bits == 8)
        return std::vector(words, Rule{kLevels, 0});
    forNumbersBefore(resource.layout, words * 4ULL, [&](const Slot& slot) {
        const vkmini::Scalar type = slot.member->scalar;
        auto& [reals, exact] = rules.at(slot.offset / 4);
        if (type.kind == vkmini::Scalar::Kind::Float) {
            reals |= type.bits == 64   ? kDouble
                     : type.bits == 32 ? kFloat
                                       : kLowHalf << slot.offset % 4 / 2;
            return;
        }
        exact |= vkmini::truncateBits(UINT32_MAX, type.bits) << slot.offset % 4 * 8;
        if (type.bits == 64 && slot.offset / 4 + 1 < words)
            rules[slot.offset / 4 + 1][1] = UINT32_MAX;
    });
    return rules;
}

vkmini::Bytes expectedBytes(const Resource& resource, const vkmini::Path& file) {
    vkmini::Bytes bytes = resource.image && vkmini::isImageName(file)
                              ? encodeTexels(vkmini::loadImage(file), resource.image->format)
                              : readRawData(file);
    if (bytes.size() != resource.size)
        throw vkmini::Error("{} gives {} bytes, and '{}' has {}; is --size right?", file.string(),
                            bytes.size(), resource.label, resource.size);
    return bytes;
}

} // namespace

Checker::Checker(const vkmini::Vk& vk, const Job& job)
    : vk_(vk), job_(job),
      program_(vk, {{vk, vk.has("shaderFloat64") ? kCompare.with("HAS_DOUBLES") : kCompare}}),
      pipeline_(createPipeline(vk, {program_})),
      tally_(createBuffer(vk, sizeof(Tally) * (job.inputs().resources().size() + 1),
                          vk::BufferUsageFlagBits::eStorageBuffer, vkmini::Memory::Readback)) {
    for (const Resource& resource : job.inputs().resources()) {
        if (!resource.writable || !resource.canBeRead()) continue;
        const auto words = static_cast<std::uint32_t>((resource.size + 3) / 4);
        const Member* repeating = repeatingPart(resource.layout);
        const Shape shape{words, repeating != nullptr ? (repeating->offset + 3) / 4 : words,
                          repeating != nullptr ? std::lcm(repeating->array[0].stride, 4U) / 4 : 1,
                          static_cast<std::uint32_t>(outputs_.size()), job.subject().tolerance};
        const auto file =
            std::ranges::find_if(job.subject().expected, [&](const Assignment& given) {
                return &job.inputs().called(given.name, "--expect") == &resource;
            });
        const bool known = file != job.subject().expected.end();
        Output output{&resource,
                      known ? uploaded(vk, expectedBytes(resource, file->value))
                            : createScratchBuffer(vk, resource.size),
                      uploaded(vk, vkmini::bytesOf<Rule>(
                                       rulesFor(resource, shape.headWords + shape.periodWords))),
                      shape,
                      {},
                      known};
        constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
        output.set = createDescriptorSet(
            vk, program_,
            {bindBuffer(0, kStorage, resource.contents()), bindBuffer(1, kStorage, output.expected),
             bindBuffer(2, kStorage, output.rules), bindBuffer(3, kStorage, tally_)});
        tally_.write(shape.slot * sizeof(Tally), Tally{});
        outputs_.push_back(std::move(output));
    }
    if (outputs_.empty())
        throw vkmini::Error("{} writes nothing that could be checked", job.subject().module->name);
}

bool Checker::needsReference() const {
    return !std::ranges::all_of(outputs_, &Output::known);
}

std::string Checker::check(const Variant& variant) {
    for (const Output& output : outputs_)
        tally_.write(output.shape.slot * sizeof(Tally), std::array{0U, UINT32_MAX});
    job_.run(variant, [&](vk::CommandBuffer cmd) {
        // Few enough rounds for lavapipe, and enough workgroups for any GPU.
        constexpr std::uint32_t kMostGroups = 8192;
        for (Output& output : outputs_) {
            output.resource->fetch(cmd);
            if (!output.known) {
                cmd.copyBuffer(*output.resource->contents().buffer, *output.expected.buffer,
                               vk::BufferCopy(0, 0, output.shape.words * 4ULL));
                continue;
            }
            cmd.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline_);
            program_.bind(cmd, output.set.set);
            const auto dispatch = [&](vk::Bool32 surveys) {
                output.shape.surveys = surveys;
                cmd.pushConstants<Shape>(program_.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                         output.shape);
                cmd.dispatch(std::min(output.shape.words / 128 + 1, kMostGroups), 1, 1);
            };
            if (!std::exchange(output.surveyed, true)) {
                dispatch(VK_TRUE);
                vkmini::memoryBarrier(cmd, kAny, kAny);
            }
            dispatch(VK_FALSE);
        }
    });
    for (const Output& output : outputs_) {
        Tally tally{};
        std::memcpy(&tally, &tally_.mapped[output.shape.slot * sizeof tally], sizeof tally);
        if (tally[0] > 0) return describeMistake(output, tally[0], tally[1]);
    }
    for (Output& output : outputs_) {
        if (!std::exchange(output.known, true) && output.resource->usage.written)
            reference_ = variant.index;
    }
    return {};
}

std::string Checker::describeMistake(const Output& output, std::uint32_t count,
                                     std::uint32_t word) const {
    const Shape& shape = output.shape;
    const std::uint64_t bytes = word + 1 < shape.words ? 8 : 4;
    const vkmini::Buffer both =
        createBuffer(vk_, 16, vk::BufferUsageFlagBits::eTransferDst, vkmini::Memory::Readback);
    vk_.submitAndWait([&](vk::CommandBuffer cmd) {
        vkmini::memoryBarrier(cmd, kAny, kAny);
        cmd.copyBuffer(*output.resource->contents().buffer, *both.buffer,
                       vk::BufferCopy(word * 4ULL, 0, bytes));
        cmd.copyBuffer(*output.expected.buffer, *both.buffer,
                       vk::BufferCopy(word * 4ULL, 8, bytes));
        vkmini::memoryBarrier(cmd, kAny, vkmini::use::kHostRead);
    });
    // The types of a word are those of the same word in the first period.
    const std::uint64_t alike =
        word < shape.headWords ? word
                               : shape.headWords + (word - shape.headWords) % shape.periodWords;
    std::array<std::vector<double>, 2> values;
    forNumbersBefore(output.resource->layout, alike * 4 + 4, [&](const Slot& slot) {
        for (std::size_t side = 0; side < 2 && slot.offset / 4 == alike; ++side)
            values[side].push_back(numberAt(vkmini::bytesOf<std::byte>(both.mapped),
                                            side * 8 + slot.offset % 4, slot.member->scalar));
    });
    return fmt::format("'{}' is wrong in {} of {} words; byte {} has {:.9g}, not {:.9g}",
                       output.resource->label, count, shape.words, word * 4ULL,
                       fmt::join(values[0], " "), fmt::join(values[1], " "));
}

} // namespace vkconst
