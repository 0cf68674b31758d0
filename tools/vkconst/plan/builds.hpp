// From a reader's files to the stages of a plan.
#pragma once

#include "plan/combinations.hpp"
#include "plan/shader_file.hpp"

namespace vkconst {

/// What a job asks for cannot run here, or nowhere by itself.
struct Unsupported : vkmini::Error {
    using Error::Error;
};

/// Fills `plan.builds`, with the files as the stages of one pipeline. Returns switchesOf() them.
vkmini::Reflection loadBuilds(Plan& plan, const ShaderLoader& loader,
                              const std::vector<std::string>& files, const std::string& entry,
                              Dependencies& looked);

} // namespace vkconst
