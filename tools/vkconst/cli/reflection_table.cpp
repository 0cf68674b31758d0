#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/reflection_output.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::Member;
using vkmini::printable;

/// `room` is less than its size where the next member starts in its padding.
std::string layoutNotes(const Member& member, std::uint32_t room) {
    std::vector<std::string> notes;
    if (!member.array.empty())
        notes.push_back(fmt::format("stride {}", member.array.back().stride));
    if (member.columns > 1)
        notes.push_back(
            fmt::format("{} stride {}", member.rowMajor ? "row" : "column", member.matrixStride));
    if (member.kind == Member::Kind::Reference) notes.emplace_back("buffer reference");
    const std::vector<vkmini::Dimension> dimensions = member.dimensions();
    if (member.kind != Member::Kind::Struct) {
        std::uint32_t used = member.scalar.bytes();
        for (const vkmini::Dimension& dimension : dimensions) used *= dimension.length;
        if (used > 0 && used < room)
            notes.push_back(fmt::format("{} bytes of padding inside", room - used));
    }
    return notes.empty() ? "" : fmt::format("  ({})", fmt::join(notes, ", "));
}

class Table {
public:
    template <class... Args> void line(fmt::format_string<Args...> format, Args&&... args) {
        text += fmt::format(format, std::forward<Args>(args)...) + '\n';
    }

    void constants(const std::vector<vkmini::SpecConstant>& all) {
        line("specialization constants:{}", all.empty() ? " none" : "\n      id  constant");
        for (const auto& [id, name, type, bits, otherBits] : all) {
            line("  {:6}  {} {} = {}{}", id, type.name(),
                 name.empty() ? "(no name)" : printable(name), numberText(type, bits),
                 otherBits ? fmt::format("  (another constant with this id defaults to {})",
                                         numberText(type, *otherBits))
                           : "");
        }
    }

    void entryPoint(const vkmini::EntryPoint& entry) {
        line("\nentry point {} ({})", printable(entry.name), stageName(entry.stage));
        if (entry.workgroup) workgroup(*entry.workgroup);
        varyings("input", entry.inputs);
        varyings("output", entry.outputs);
        if (entry.pushBlock) {
            pushBlock(*entry.pushBlock);
        } else {
            line("push constants: none");
        }
        for (const vkmini::Descriptor& own : entry.descriptors) {
            const std::string count = own.count == 1   ? ""
                                      : own.count == 0 ? "[]"
                                                       : fmt::format("[{}]", own.count);
            line("set {}, binding {}: {}{}{}{} ({})", own.set, own.binding,
                 printable(own.typeName()), own.name.empty() ? "" : " ", printable(own.name), count,
                 kindName(own.kind));
            if (own.block) block(*own.block, 0, 0);
        }
    }

    void block(const Block& block, std::uint32_t start, std::uint32_t end) {
        if (!block.members.empty()) line("  offset  size  member");
        members(block.members, 0, start, end, 0);
        if (block.members.empty() && !block.problem.empty()) line("warning: {}", block.problem);
    }

    std::string text;

private:
    void workgroup(const vkmini::Workgroup& group) {
        std::string sources;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const vkmini::ConstantIds& ids = group.dependsOn[axis];
            if (ids.empty()) continue;
            sources += fmt::format(", {} {} id {}", "xyz"[axis],
                                   group.constantIds[axis] ? "from" : "depends on",
                                   fmt::join(ids, " and "));
        }
        line("workgroup: {}{}", fmt::join(group.size, " x "), sources);
    }

    void varyings(const char* what, const std::vector<vkmini::Varying>& all) {
        for (const vkmini::Varying& own : all) {
            line("{} {}{}: {} {}", what, own.location,
                 own.component > 0 ? fmt::format(", component {}", own.component) : "",
                 own.type.typeName(), own.name.empty() ? "(no name)" : printable(own.name));
        }
    }

    void pushBlock(const Block& push) {
        line("push constants: a range of offset {}, size {}", push.rangeOffset(),
             push.rangeEnd() - push.rangeOffset());
        block(push, push.rangeOffset(), push.rangeEnd());
        if (push.rangeEnd() > vkmini::kPortablePushBytes) {
            line("note: the block ends at byte {}, past the {} bytes that every device has",
                 push.rangeEnd(), vkmini::kPortablePushBytes);
        }
    }

    /// The rows from byte `start` to `end`. A struct's are those of its first element.
    void members(const std::vector<Member>& all, std::uint32_t base, std::uint32_t start,
                 std::uint32_t end, std::size_t depth) {
        const auto row = [&](std::uint32_t offset, std::uint32_t size, const std::string& what) {
            line("  {:6} {:>5}  {:{}}{}", base + offset, size > 0 ? std::to_string(size) : "", "",
                 depth * 2, what);
        };
        const std::vector<std::size_t> order = inOffsetOrder(all);
        for (std::size_t i = 0; i < order.size(); ++i) {
            const Member& member = all[order[i]];
            std::uint32_t room = member.size;
            if (i + 1 < order.size())
                room = std::clamp(all[order[i + 1]].offset - member.offset,
                                  std::min(member.extent(), room), room);
            if (member.offset > start) row(start, member.offset - start, "-- padding --");
            row(member.offset, room,
                fmt::format("{} {}{}", printable(member.typeName()), labelOf(member, order[i]),
                            layoutNotes(member, room)));
            members(member.members, base + member.offset, 0,
                    member.members.empty() || member.array.empty() ? 0 : member.array.back().stride,
                    depth + 1);
            start = std::max(start, member.offset + room);
        }
        if (end > start) row(start, end - start, "-- padding --");
    }
};

} // namespace

std::string reflectionTable(const vkmini::Module& module) {
    const vkmini::Reflection& reflection = module.reflection;
    Table table;
    table.constants(reflection.constants);
    for (const vkmini::Need& need : module.needs) table.line("needs: {}", need.text());
    for (const vkmini::EntryPoint& entry : reflection.entryPoints) table.entryPoint(entry);
    for (const Block& block : reflection.referencedBlocks) {
        table.line("\nbuffer reference {}", printable(block.name));
        table.block(block, 0, 0);
    }
    if (!reflection.layoutProblem.empty())
        table.line("warning: with the defaults, {}", reflection.layoutProblem);
    return table.text;
}

} // namespace vkconst
