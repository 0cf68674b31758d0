#include "base/error.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "input.hpp"
#include "json.hpp"

namespace vkconst {
namespace {

using vkmini::Block;
using vkmini::EntryPoint;
using vkmini::Member;
using vkmini::printable;
using vkmini::Reflection;

Json nameOrNull(const std::string& name) {
    return name.empty() ? Json() : Json(name);
}

Json membersJson(const std::vector<Member>& members, std::uint32_t base) {
    Json list = Json::array();
    for (const Member& member : members) {
        Json item{{"name", nameOrNull(member.name)},
                  {"type", member.typeName()},
                  {"offset", base + member.offset},
                  {"size", member.size}};
        for (const vkmini::Dimension& dimension : member.array) {
            item["array"].push_back({{"length", dimension.length}, {"stride", dimension.stride}});
        }
        if (member.columns > 1)
            item.update({{"matrix_stride", member.matrixStride}, {"row_major", member.rowMajor}});
        if (member.kind == Member::Kind::Reference) item["buffer_reference"] = true;
        if (member.kind == Member::Kind::Struct)
            item["members"] = membersJson(member.members, base + member.offset);
        list.push_back(std::move(item));
    }
    return list;
}

Json reflectionJson(const Reflection& module) {
    Json json{{"spec_constants", Json::array()}, {"entry_points", Json::array()}};
    for (const vkmini::SpecConstant& constant : module.constants) {
        json["spec_constants"].push_back(
            {{"id", constant.id},
             {"name", nameOrNull(constant.name)},
             {"type", constant.type.name()},
             {"default", numberJson(constant.type, constant.defaultBits)}});
    }
    for (const EntryPoint& entry : module.entryPoints) {
        Json item{{"name", entry.name},
                  {"stage", stageName(entry.stage)},
                  {"workgroup_size", nullptr},
                  {"workgroup_size_ids", nullptr},
                  {"push_constants", nullptr}};
        if (entry.workgroup) {
            item["workgroup_size"] = entry.workgroup->size;
            for (const auto& id : entry.workgroup->constantIds)
                item["workgroup_size_ids"].push_back(id ? Json(*id) : Json());
        }
        if (const auto& block = entry.pushBlock) {
            item["push_constants"] = {{"name", nameOrNull(block->name)},
                                      {"offset", block->offset},
                                      {"size", block->size},
                                      {"members", membersJson(block->members, 0)}};
        }
        json["entry_points"].push_back(std::move(item));
    }
    if (!module.layoutProblem.empty()) json["layout_problem"] = module.layoutProblem;
    return json;
}

std::string layoutNotes(const Member& member) {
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
        if (used < member.size)
            notes.push_back(fmt::format("{} bytes of padding inside", member.size - used));
    }
    return notes.empty() ? "" : fmt::format("  ({})", fmt::join(notes, ", "));
}

/// The rows for members from byte `start` to `end`. A struct's are those of its first element.
void printMembers(const std::vector<Member>& members, std::uint32_t base, std::uint32_t start,
                  std::uint32_t end, std::size_t depth) {
    const auto row = [&](std::uint32_t offset, std::uint32_t size, const std::string& what) {
        fmt::print("  {:6} {:5}  {:{}}{}\n", base + offset, size, "", depth * 2, what);
    };
    for (const std::size_t index : inOffsetOrder(members)) {
        const Member& member = members[index];
        if (member.offset > start) row(start, member.offset - start, "-- padding --");
        row(member.offset, member.size,
            fmt::format("{} {}{}", printable(member.typeName()), labelOf(member, index),
                        layoutNotes(member)));
        if (member.kind == Member::Kind::Struct) {
            printMembers(member.members, base + member.offset, 0,
                         member.array.empty() ? 0 : member.array.back().stride, depth + 1);
        }
        start = member.offset + member.size;
    }
    if (end > start) row(start, end - start, "-- padding --");
}

void printEntryPoint(const EntryPoint& entry) {
    fmt::print("\nentry point {} ({})\n", printable(entry.name), stageName(entry.stage));
    if (entry.workgroup) {
        fmt::print("workgroup: {}", fmt::join(entry.workgroup->size, " x "));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (const auto& id = entry.workgroup->constantIds[axis])
                fmt::print(", {} from id {}", "xyz"[axis], *id);
        }
        fmt::print("\n");
    }
    if (!entry.pushBlock) {
        fmt::print("push constants: none\n");
        return;
    }
    const Block& block = *entry.pushBlock;
    fmt::print("push constants: a range of offset {}, size {}\n  offset  size  member\n",
               block.rangeOffset(), block.rangeEnd() - block.rangeOffset());
    printMembers(block.members, 0, block.rangeOffset(), block.rangeEnd(), 0);
    if (block.rangeEnd() > vkmini::kPortablePushBytes) {
        fmt::print("note: the block ends at byte {}, past the {} bytes that every device has\n",
                   block.rangeEnd(), vkmini::kPortablePushBytes);
    }
}

void printTable(const Reflection& module) {
    fmt::print("specialization constants:{}\n",
               module.constants.empty() ? " none" : "\n      id  constant");
    for (const vkmini::SpecConstant& constant : module.constants) {
        fmt::print("  {:6}  {} {} = {}\n", constant.id, constant.type.name(),
                   constant.name.empty() ? "(no name)" : printable(constant.name),
                   numberText(constant.type, constant.defaultBits));
    }
    for (const EntryPoint& entry : module.entryPoints) printEntryPoint(entry);
    if (!module.layoutProblem.empty())
        fmt::print("warning: with the defaults, {}\n", module.layoutProblem);
}

} // namespace

int reflectCommand(const Arguments& arguments) {
    std::string file;
    bool asJson = false;
    vkmini::Flags flags(
        "vkconst reflect",
        "Prints a shader's specialization constants, workgroup size and push block.");
    flags.text("FILE", file, "FILE", "GLSL or .spv");
    flags.toggle("--json", asJson, "Print JSON");
    ShaderInput input(flags);
    flags.example("vkconst reflect blur.comp -I shaders/include -D RADIUS=4 --json");
    flags.parse(arguments);

    const Reflection module = input.load(file).reflection;
    if (asJson) {
        printJson(reflectionJson(module));
    } else {
        printTable(module);
    }
    return 0;
}

} // namespace vkconst
