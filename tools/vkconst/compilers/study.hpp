// Every variant's cost, the ubershader's, and what each constant is worth.
#pragma once

#include "engine/ledger.hpp"
#include "engine/subject.hpp"

namespace vkconst {

/// On all cores. With no device in `vk`, it measures only the SPIR-V. Throws if no variant
/// compiles.
void study(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger);

} // namespace vkconst
