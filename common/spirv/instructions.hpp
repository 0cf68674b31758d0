#pragma once

#include "../base/error.hpp"

#include <cstdint>
#include <span>
#include <string>

namespace vkmini {

inline constexpr std::size_t kSpirvHeaderWords = 5;

/// One SPIR-V instruction. Every read of an operand is checked.
struct Instruction {
    std::uint32_t opcode = 0;
    std::span<const std::uint32_t> operands;

    std::uint32_t operator[](std::size_t index) const { return from(index, 1)[0]; }

    std::span<const std::uint32_t> from(std::size_t index, std::size_t atLeast = 0) const {
        if (index + atLeast > operands.size()) {
            throw Error("damaged SPIR-V: an instruction with opcode {} is too short", opcode);
        }
        return operands.subspan(index);
    }

    /// The string that starts at operand `index`. It takes size() / 4 + 1 words.
    std::string text(std::size_t index) const {
        std::string result;
        for (std::size_t i = 0;; ++i) {
            const auto c = static_cast<char>((*this)[index + i / 4] >> (i % 4 * 8));
            if (c == '\0') return result;
            result += c;
        }
    }
};

// [walk]
/// After the header, each instruction's first word holds its length and its opcode. The length is
/// what lets a reader pass over instructions that it does not know.
template <class Visit>
void forEachInstruction(std::span<const std::uint32_t> spirv, Visit&& visit) {
    for (std::size_t at = kSpirvHeaderWords; at < spirv.size();) {
        const std::size_t length = spirv[at] >> 16;
        if (length == 0 || length > spirv.size() - at) {
            throw Error("damaged SPIR-V: the instruction at word {} is empty or cut short", at);
        }
        visit(Instruction{spirv[at] & 0xffff, spirv.subspan(at + 1, length - 1)});
        at += length;
    }
}
// [/walk]

} // namespace vkmini
