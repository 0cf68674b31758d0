#pragma once

#include "needs.hpp"
#include "reflection.hpp"

namespace vkmini {

/// A SPIR-V module, and what it expects. No device is involved.
struct Module {
    /// Throws, with the name, if the words are damaged.
    Module(std::string name, std::span<const std::uint32_t> words);

    /// What an entry point looks like with those values. Throws if they break an array or a block.
    EntryPoint entryWith(std::size_t index, const ConstantBits& values) const;

    std::string name;
    Spirv spirv;
    Reflection reflection;
    std::vector<Need> needs;
};

} // namespace vkmini
