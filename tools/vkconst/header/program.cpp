#include "header/program.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "header/merged_block.hpp"

#include <algorithm>
#include <ranges>

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::Descriptor;
using vkmini::EntryPoint;
using vkmini::Member;
using vkmini::Stage;

std::string uppercase(std::string_view text) {
    std::string result;
    for (const char c : text) result += static_cast<char>(std::toupper(c));
    return result;
}

std::string vertexFormat(vkmini::Scalar type, std::uint32_t components) {
    using enum vkmini::Scalar::Kind;
    std::string format = "VK_FORMAT_";
    for (const char channel : std::string_view("RGBA").substr(0, components))
        format += fmt::format("{}{}", channel, type.bits);
    return format + (type.kind == Float ? "_SFLOAT" : type.kind == Int ? "_SINT" : "_UINT");
}

} // namespace

std::string stageFlags(std::uint32_t stages) {
    std::vector<std::string> names;
    for (std::uint32_t bit = 1; bit != 0; bit <<= 1) {
        if ((stages & bit) == 0) continue;
        const auto stage = static_cast<Stage>(bit);
        // The names of the later stages differ between versions of the headers.
        names.push_back(stage <= Stage::Compute
                            ? fmt::format("VK_SHADER_STAGE_{}_BIT", uppercase(stageName(stage)))
                            : fmt::format("{:#x}u /* {} */", bit, stageName(stage)));
    }
    return fmt::format("{}", fmt::join(names, " | "));
}

std::string table(std::string_view type, std::string_view name,
                  const std::vector<std::string>& rows) {
    if (rows.empty())
        return fmt::format("\ninline constexpr std::array<{}, 0> {}{{}};\n", type, name);
    return fmt::format("\ninline constexpr {} {}[] = {{\n    {{{}}},\n}};\n", type, name,
                       fmt::join(rows, "},\n    {"));
}

std::optional<Block> sharedPushBlock(std::span<const EntryPoint> stages) {
    // Two names for the same push bytes are nearly always a forgotten offset.
    MergedBlock merged("the push constants", MergedBlock::Names::MustAgree);
    for (const EntryPoint& entry : stages) {
        if (entry.pushBlock) merged.add(*entry.pushBlock, entry.stage);
    }
    const Block block = merged.finish();
    return block.size > 0 ? std::optional(block) : std::nullopt;
}

std::vector<Descriptor> sharedDescriptors(std::span<const EntryPoint> stages) {
    using Place = std::pair<std::uint32_t, std::uint32_t>;
    // Where one stage has several views of a binding, they differ on purpose and go by name.
    std::set<Place> aliased;
    for (const EntryPoint& entry : stages) {
        std::set<Place> seen;
        for (const Descriptor& own : entry.descriptors) {
            if (!seen.emplace(own.set, own.binding).second) aliased.emplace(own.set, own.binding);
        }
    }
    struct Shared {
        Descriptor descriptor;
        Stage stage;
        MergedBlock block;
    };
    std::map<std::pair<Place, std::string>, Shared> all;
    for (const EntryPoint& entry : stages) {
        for (const Descriptor& own : entry.descriptors) {
            const Place place(own.set, own.binding);
            const std::string what = fmt::format("set {}, binding {}", own.set, own.binding);
            const std::string view = aliased.contains(place) ? own.typeName() + ' ' + own.name : "";
            const Shared fresh{own, entry.stage, {what, MergedBlock::Names::MayDiffer}};
            Shared& shared = all.try_emplace({place, view}, fresh).first->second;
            if (own.block) shared.block.add(*own.block, entry.stage);
            if (own.count != shared.descriptor.count ||
                (own.image && own.typeName() != shared.descriptor.typeName())) {
                throw vkmini::Error("the stages disagree about {}: the {} stage has {} of {}, and "
                                    "the {} stage {} of {}",
                                    what, stageName(shared.stage), shared.descriptor.count,
                                    vkmini::printable(shared.descriptor.typeName()),
                                    stageName(entry.stage), own.count,
                                    vkmini::printable(own.typeName()));
            }
        }
    }
    std::vector<Descriptor> descriptors;
    for (auto& [key, shared] : all) {
        if (shared.descriptor.block) shared.descriptor.block = shared.block.finish();
        descriptors.push_back(std::move(shared.descriptor));
    }
    return descriptors;
}

std::string recordMethod(std::span<const vkmini::PushRange> ranges, std::uint32_t origin) {
    std::string text = "\n    // push.record(vkCmdPushConstants, cmd, layout)\n"
                       "    void record(PFN_vkCmdPushConstants call, VkCommandBuffer cmd, "
                       "VkPipelineLayout layout) const {\n"
                       "        const char* bytes = reinterpret_cast<const char*>(this);\n";
    for (const auto& [stages, offset, size] : splitIntoPushes(ranges)) {
        text += fmt::format("        call(cmd, layout, {}, {}, {}, bytes + {});\n",
                            stageFlags(stages), offset, size, offset - origin);
    }
    return text + "    }\n";
}

std::string layoutTables(std::span<const EntryPoint> stages) {
    constexpr std::uint32_t kMostSets = 256;
    std::vector<std::string> ranges;
    for (const auto& [flags, offset, size] : pushRangesOf(stages))
        ranges.push_back(fmt::format("{}, {}, {}", stageFlags(flags), offset, size));
    std::string text = table("VkPushConstantRange", "kPushRanges", ranges);

    std::vector<std::vector<std::string>> sets;
    for (const auto& [set, binding, kind, count, flags] : bindingsOf(stages)) {
        if (set >= kMostSets)
            throw vkmini::Error("set {} is past the limit of {}", set, kMostSets - 1);
        if (kind == vkmini::DescriptorKind::Unknown)
            throw vkmini::Error("set {}, binding {} is of an unknown kind", set, binding);
        sets.resize(set + 1);
        sets[set].push_back(fmt::format(
            "{}u, VK_DESCRIPTOR_TYPE_{}{}, {}u{}, {}, nullptr", binding, uppercase(kindName(kind)),
            kind == vkmini::DescriptorKind::AccelerationStructure ? "_KHR" : "", count,
            count == 0 ? " /* a run-time array: choose a count */" : "", stageFlags(flags)));
    }
    std::vector<std::string> layouts;
    for (const std::vector<std::string>& bindings : sets) {
        const std::string name = fmt::format("kSet{}Bindings", layouts.size());
        text += table("VkDescriptorSetLayoutBinding", name, bindings);
        layouts.push_back(
            fmt::format("VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, {}, {}",
                        bindings.size(), bindings.empty() ? "nullptr" : name));
    }
    return text + table("VkDescriptorSetLayoutCreateInfo", "kSetLayouts", layouts);
}

std::string vertexTables(const std::vector<vkmini::Varying>& inputs, StructWriter& structs) {
    constexpr std::uint64_t kMostLocations = 256;
    struct Attribute {
        vkmini::Scalar type;
        std::uint32_t components = 0; ///< of all the inputs that share its location
        std::uint32_t offset = 0;
    };
    std::map<std::uint32_t, Attribute> attributes;
    const auto locationOf = [](const vkmini::Varying& input, std::uint32_t vector) {
        return input.location + vector * input.locationsPerVector();
    };
    const auto firstOf = [](const vkmini::Varying& input) { // a component is 32 bits or fewer
        return input.component / (input.type.scalar.bits == 64 ? 2 : 1) % 4;
    };
    for (const vkmini::Varying& input : inputs) {
        if (input.vectors() == 0 || input.location + input.vectors() > kMostLocations)
            throw vkmini::Error("a vertex input is past the limit of {} locations", kMostLocations);
        for (std::uint32_t i = 0; i < input.vectors(); ++i) {
            Attribute& attribute = attributes[locationOf(input, i)];
            attribute = {input.type.scalar,
                         std::max(attribute.components, firstOf(input) + input.type.rows)};
        }
    }
    StructRequest vertex{"Vertex"};
    std::vector<std::string> rows;
    for (auto& [location, attribute] : attributes) {
        attribute.offset = vkmini::roundUp(vertex.end, attribute.type.bytes());
        vertex.end = attribute.offset + attribute.components * attribute.type.bytes();
        rows.push_back(fmt::format("{}, 0, {}, {}", location,
                                   vertexFormat(attribute.type, attribute.components),
                                   attribute.offset));
    }
    for (const vkmini::Varying& input : inputs) {
        Member member = input.type;
        const Attribute& first = attributes[input.location];
        member.name = input.name;
        member.offset = first.offset + firstOf(input) * member.scalar.bytes();
        member.matrixStride = member.rows * member.scalar.bytes();
        member.size = member.columns * member.matrixStride;
        for (vkmini::Dimension& dimension : member.array | std::views::reverse) {
            dimension.stride = member.size;
            member.size *= dimension.length;
        }
        const Attribute& last =
            attributes[locationOf(input, static_cast<std::uint32_t>(input.vectors()) - 1)];
        if (last.offset - first.offset + member.matrixStride != member.size) {
            throw vkmini::Error("no struct can match: the elements of '{}' share their locations",
                                vkmini::printable(input.name));
        }
        vertex.members.push_back(std::move(member));
    }
    const bool any = !inputs.empty();
    const std::vector<std::string> bindings(any ? 1 : 0,
                                            "0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX");
    return (any ? structs.write(vertex) : "") +
           table("VkVertexInputBindingDescription", "kVertexBindings", bindings) +
           table("VkVertexInputAttributeDescription", "kVertexAttributes", rows);
}

} // namespace vkconst
