#include "header/merged_block.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Dimension;
using vkmini::Member;

/// Leaves aside what is inside a struct, and the length of an array that no constant sizes.
bool haveSameLayout(const Member& a, const Member& b) {
    std::vector<Dimension> dimensions = a.dimensions();
    if (!a.array.empty() && !b.array.empty() && a.array[0].sizedBy.empty() &&
        b.array[0].sizedBy.empty())
        dimensions[0].length = b.array[0].length;
    return a.offset == b.offset && a.kind == b.kind && a.scalar == b.scalar &&
           a.rowMajor == b.rowMajor && dimensions == b.dimensions();
}

void lengthenToCover(Member& merged, const Member& view) {
    if (merged.array.empty() || view.array.empty() || merged.array[0].length == 0) return;
    if (view.array[0].length != 0 && view.size <= merged.size) return;
    merged.array[0].length = view.array[0].length;
    merged.size = view.size;
}

bool reaches(const Member& member, std::uint32_t offset) {
    return member.size == 0 || offset < member.offset + member.extent();
}

/// What the name of its type does not show.
std::string layoutRemark(const Member& member) {
    std::vector<std::string> parts;
    if (member.kind == Member::Kind::Reference) parts.emplace_back("a buffer reference");
    for (const Dimension& dimension : member.array)
        parts.push_back(fmt::format("array stride {}", dimension.stride));
    if (member.columns > 1) {
        parts.push_back(fmt::format("{}_major, matrix stride {}",
                                    member.rowMajor ? "row" : "column", member.matrixStride));
    }
    return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

} // namespace

void MergedBlock::add(const vkmini::Block& block, vkmini::Stage stage) {
    if (withoutMembers_.name.empty()) withoutMembers_.name = block.name;
    if (withoutMembers_.problem.empty()) withoutMembers_.problem = block.problem;
    for (const Member& member : block.members) views_.push_back({&member, stage});
}

vkmini::Block MergedBlock::finish() const {
    vkmini::Block block = withoutMembers_;
    block.members = merge(views_);
    block.measure();
    return block;
}

std::vector<Member> MergedBlock::merge(std::vector<View> views) const {
    std::ranges::sort(views, {},
                      [](const View& view) { return std::pair(view.member->offset, view.stage); });
    std::set<std::pair<vkmini::Stage, std::string_view>> declared;
    for (const View& view : views) declared.emplace(view.stage, view.member->name);
    const auto agree = [&](const View& a, const View& b) {
        if (!haveSameLayout(*a.member, *b.member)) return false;
        const std::string_view first = a.member->name, second = b.member->name;
        if (first == second || first.empty() || second.empty()) return true;
        // A name that the other stage has elsewhere is a member out of place, not another name.
        return names_ == Names::MayDiffer && !declared.contains({a.stage, second}) &&
               !declared.contains({b.stage, first});
    };

    std::vector<Member> members;
    for (auto next = views.begin(); next != views.end();) {
        std::vector<View> alike{*next++};
        Member merged = *alike[0].member;
        for (; next != views.end() && agree(alike[0], *next) && agree(alike.back(), *next);
             ++next) {
            if (merged.name.empty() && next->holders.empty()) merged.name = next->member->name;
            lengthenToCover(merged, *next->member);
            alike.push_back(*next);
        }
        if (merged.kind == Member::Kind::Struct && alike.size() > 1) {
            merged.members = mergeInside(alike);
            for (const View& view : alike) {
                if (merged.array.empty()) merged.size = std::max(merged.size, view.member->size);
            }
        }
        for (const View& view : alike) {
            if (next != views.end() && view.stage != next->stage &&
                reaches(*view.member, next->member->offset))
                refuse(view, *next);
        }
        members.push_back(std::move(merged));
    }
    return members;
}

std::vector<Member> MergedBlock::mergeInside(const std::vector<View>& structs) const {
    std::vector<View> views;
    for (const auto& [holder, stage, holders, holderOffset] : structs) {
        const std::string path = holders + holder->name + '.';
        for (const Member& member : holder->members)
            views.push_back({&member, stage, path, holderOffset + holder->offset});
    }
    return merge(std::move(views));
}

void MergedBlock::refuse(const View& a, const View& b) const {
    const auto lookOf = [](Member member) { // without what the stages may differ in
        member.structName = "struct";
        if (!member.array.empty()) member.array[0].length = 0;
        return member.typeName();
    };
    const bool differUnseen = lookOf(*a.member) == lookOf(*b.member) &&
                              layoutRemark(*a.member) != layoutRemark(*b.member);
    const auto describe = [&](const View& view) {
        const Member& member = *view.member;
        return fmt::format(
            "the {} stage has {} {} at byte {}{}", stageName(view.stage),
            vkmini::printable(member.typeName()), vkmini::printable(view.holders + member.name),
            view.holderOffset + member.offset, differUnseen ? layoutRemark(member) : "");
    };
    throw vkmini::Error("the stages disagree about {}: {}, and {}. Declare it alike in both, or "
                        "move one with layout(offset = N)",
                        what_, describe(a), describe(b));
}

} // namespace vkconst
