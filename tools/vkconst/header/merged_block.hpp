#pragma once

#include "spirv/member.hpp"
#include "spirv/stage.hpp"

namespace vkconst {

/// The stages' views of the same bytes. Each may leave out members, at any depth, and the end of
/// an array.
class MergedBlock {
public:
    enum class Names { MustAgree, MayDiffer };

    MergedBlock(std::string what, Names names) : what_(std::move(what)), names_(names) {}

    /// The block must outlive this.
    void add(const vkmini::Block& block, vkmini::Stage stage);
    /// Throws, showing both sides, where the views disagree.
    vkmini::Block finish() const;

private:
    struct View {
        const vkmini::Member* member;
        vkmini::Stage stage;
        std::string holders = {};       ///< such as "light.cone."
        std::uint32_t holderOffset = 0; ///< from the start of the block
    };

    std::vector<vkmini::Member> merge(std::vector<View> views) const;
    std::vector<vkmini::Member> mergeInside(const std::vector<View>& structs) const;
    [[noreturn]] void refuse(const View& a, const View& b) const;

    std::string what_;
    Names names_;
    std::vector<View> views_;
    vkmini::Block withoutMembers_;
};

} // namespace vkconst
