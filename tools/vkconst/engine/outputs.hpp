// The judge's last run, as a picture and as files.
#pragma once

#include "engine/judge.hpp"

namespace vkconst {

/// What best shows the result, at the plan's size.
vkmini::Image pictureOf(const Job& job, const Judge& judge, const Variant& variant);

/// Writes the files that the plan asks for, and notes what they could not hold.
void saveOutputs(const Job& job, const Judge& judge, Ledger& ledger);

} // namespace vkconst
