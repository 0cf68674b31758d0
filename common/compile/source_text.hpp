#pragma once

#include "../base/files.hpp"

namespace vkmini {

/// What editors save, as what glslang accepts. Throws where that could change the meaning.
std::string glslText(ByteView bytes, const Path& path);

} // namespace vkmini
