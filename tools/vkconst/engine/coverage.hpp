// The size of a job, and of a buffer for its results, may be guesses at what the user's data needs.
// A guess is tested by giving more: if that changes what is written, it was too small.
#pragma once

#include "engine/judge.hpp"

namespace vkconst {

/// Refuses if a guess was too small. It replaces the judge's last run.
void requireCoverage(const vkmini::Vk& vk, const Job& job, Judge& judge, const Variant& variant,
                     Ledger& ledger);

} // namespace vkconst
