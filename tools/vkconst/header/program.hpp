// The stages of one pipeline, taken together.
#pragma once

#include "header/structs.hpp"
#include "spirv/layout.hpp"

namespace vkconst {

/// One block with the members of all the stages' push blocks. Throws where they disagree.
std::optional<vkmini::Block> sharedPushBlock(std::span<const vkmini::EntryPoint> stages);

/// One descriptor for each that the stages share, with its block merged in the same way.
std::vector<vkmini::Descriptor> sharedDescriptors(std::span<const vkmini::EntryPoint> stages);

/// Push::record, which makes the calls that the ranges need.
std::string recordMethod(std::span<const vkmini::PushRange> ranges, std::uint32_t origin);

/// kPushRanges and kSetLayouts.
std::string layoutTables(std::span<const vkmini::EntryPoint> stages);

/// The struct Vertex, kVertexBindings and kVertexAttributes.
std::string vertexTables(const std::vector<vkmini::Varying>& inputs, StructWriter& structs);

std::string stageFlags(std::uint32_t stages);

/// A C array, or a std::array where C has none: for no rows.
std::string table(std::string_view type, std::string_view name,
                  const std::vector<std::string>& rows);

} // namespace vkconst
