// A Plan in, a Result out. Nothing here prints, reads flags or handles signals.
#pragma once

#include "engine/ledger.hpp"
#include "engine/subject.hpp"

namespace vkconst {

/// Opens `vk` as the plan needs it, and writes what it finds into the ledger.
void carryOut(const Plan& plan, vkmini::Vk& vk, Ledger& ledger);

// One for each goal that runs the shader. The device is open.
void render(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger);
void sweep(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger);
void tune(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger);

} // namespace vkconst
