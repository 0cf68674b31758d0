#include "host_struct.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <algorithm>
#include <set>

namespace vkmini {
namespace {

std::string listMembers(const std::vector<Member>& members) {
    std::vector<std::string> items;
    for (const Member& member : members) {
        items.push_back(fmt::format("{} {} at {}", printable(member.typeName()),
                                    labelOf(member, items.size()), member.offset));
    }
    return fmt::format("{}", fmt::join(items, ", "));
}

bool isDense(const std::vector<Dimension>& dimensions, std::uint32_t elementBytes) {
    for (std::size_t i = 1; i < dimensions.size(); ++i) {
        if (dimensions[i - 1].stride != dimensions[i].length * dimensions[i].stride) return false;
    }
    return dimensions.empty() || dimensions.back().stride == elementBytes;
}

/// Whether the host's numbers lie where the shader's do.
bool sameShape(const Member& host, const Member& shader) {
    std::vector<Dimension> ours = host.dimensions();
    const std::vector<Dimension> theirs = shader.dimensions();
    if (ours == theirs) return true;
    // A flat array, such as float[16] for a mat4.
    if (ours.size() == 1 && isDense(theirs, shader.scalar.bytes()))
        return host.extent() == shader.extent();
    // The innermost vector may be longer, to fill a stride: mat3x4 for mat3, vec4[] for float[].
    if (theirs.empty() || shader.scalar.bytes() == theirs[0].stride) return false;
    if (ours.size() == theirs.size() + 1)
        ours.pop_back();
    else if (ours.size() == theirs.size() && ours.back().length > theirs.back().length)
        ours.back().length = theirs.back().length;
    return ours == theirs;
}

/// A C++ array type with the shader's strides.
std::string fittingArray(const Member& shader) {
    std::vector<Dimension> dimensions = shader.dimensions();
    if (dimensions.empty() || dimensions.back().stride != shader.scalar.bytes())
        dimensions.push_back({1, shader.scalar.bytes()});
    std::string text = shader.scalar.name();
    if (shader.dimensions().empty()) return text;
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        text += fmt::format("[{}]", i == 0 ? dimensions[0].length
                                           : dimensions[i - 1].stride / dimensions[i].stride);
    }
    return text;
}

class StructMatcher {
public:
    explicit StructMatcher(const char* what) : what_(what) {}

    void match(const std::string& path, const Member& host,
               const std::vector<Member>& shaderMembers) {
        for (const std::size_t index : inOffsetOrder(shaderMembers)) {
            const Member& shader = shaderMembers[index];
            const auto found = std::ranges::find_if(host.members, [&](const Member& member) {
                return shader.name.empty() ? member.offset == shader.offset
                                           : member.name == shader.name;
            });
            if (found == host.members.end()) {
                throw Error("{} has nothing for the shader's {} {} at byte {}; add it, to the "
                            "struct and to VKMINI_MEMBERS.\nC++ has: {}",
                            path, printable(shader.typeName()), labelOf(shader, index),
                            shader.offset, listMembers(host.members));
            }
            matched_.insert(&*found);
            matchMember(path + "." + found->name, *found, shader);
        }
    }

    void requireAllMatched(const std::string& path, const Member& host) const {
        for (const Member& member : host.members) {
            if (!matched_.contains(&member)) {
                throw Error("{}.{} is in no shader's {}; remove it, or if it is padding, leave it "
                            "out of VKMINI_MEMBERS",
                            path, member.name, what_);
            }
            requireAllMatched(path + "." + member.name, member);
        }
    }

private:
    void matchMember(const std::string& path, const Member& host, const Member& shader) {
        // [offset]
        if (host.offset != shader.offset) {
            throw Error(
                "{} is at byte {} in C++ and at byte {} in the shader; {} {} bytes of padding "
                "before it, or reorder the members",
                path, host.offset, shader.offset, host.offset < shader.offset ? "put" : "remove",
                std::max(host.offset, shader.offset) - std::min(host.offset, shader.offset));
        }
        // [/offset]
        const auto mismatch = [&](const std::string& fix) {
            return Error("{} is {} in C++ and {} in the shader; {}", path, host.typeName(),
                         printable(shader.typeName()), fix);
        };
        if (shader.kind == Member::Kind::Struct) {
            if (host.kind != Member::Kind::Struct ||
                !std::ranges::equal(host.array, shader.array, {}, &Dimension::length,
                                    &Dimension::length)) {
                throw mismatch("make it the same, and list the struct with VKMINI_MEMBERS");
            }
            match(path, host, shader.members);
            if (host.array != shader.array) {
                throw mismatch(fmt::format("pad each element from {} to {} bytes",
                                           host.array.back().stride, shader.array.back().stride));
            }
        } else if (host.kind == Member::Kind::Number && host.scalar.kind == Scalar::Kind::Bool) {
            throw mismatch("a shader's bool is a uint of 4 bytes, so use vk::Bool32");
        } else if (shader.rowMajor && host.columns > 1) {
            throw mismatch(fmt::format(
                "the shader stores it by rows and GLM by columns, so use {}, a row at a time",
                fittingArray(shader)));
        } else if (host.kind == Member::Kind::Struct || host.scalar != shader.scalar ||
                   !sameShape(host, shader)) {
            throw mismatch(
                fmt::format("make it {}, or a type with that layout", fittingArray(shader)));
        }
    }

    const char* what_;
    std::set<const Member*> matched_;
};

} // namespace

void requireStructMatches(const Member& host, std::span<const Block* const> blocks) {
    StructMatcher matcher("push block");
    for (const Block* block : blocks) {
        matcher.match(host.structName, host, block->members);
        if (host.size < block->rangeEnd()) {
            throw Error("{} has {} bytes, and the push range ends at byte {}; pad its end",
                        host.structName, host.size, block->rangeEnd());
        }
    }
    matcher.requireAllMatched(host.structName, host);
}

void requireBufferMatches(const Member& host, std::span<const Block* const> blocks) {
    StructMatcher matcher("block");
    for (const Block* block : blocks) {
        if (!block->problem.empty()) throw Error("no struct can match: {}", block->problem);
        std::vector<Member> fixed = block->members;
        if (const Member* open = block->openEnd(); open != nullptr && open->offset >= host.size)
            fixed.erase(fixed.begin() + (open - block->members.data()));
        matcher.match(host.structName, host, fixed);
    }
    matcher.requireAllMatched(host.structName, host);
}

void requireElementMatches(Member host, const Block& block) {
    if (block.openEnd() == nullptr)
        throw Error("{} does not end in an array of open length", printable(block.name));
    Member shader = *block.openEnd();
    shader.array[0].length = 1;
    host.array.insert(host.array.begin(), {1, host.size});
    host.name = shader.name;
    host.offset = shader.offset;
    const Member holder{.members = {host}};
    StructMatcher matcher("block");
    matcher.match(printable(block.name), holder, {shader});
    matcher.requireAllMatched(printable(block.name), holder);
}

} // namespace vkmini
