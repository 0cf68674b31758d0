// The two blend shaders and their 30 modes, which p25-blendmodes and p27-backends both draw.
#pragma once

#include "../base/boxes.hpp"
#include "../compile/glsl.hpp"
#include "../spirv/constants.hpp"

namespace vkmini {

/// Both read `source` at binding 0 and `backdrop` at binding 1, with straight alpha.
Glsl porterDuffShader();
Glsl advancedBlendShader();

struct BlendMode {
    std::string name;
    bool advanced = false; ///< which of the two shaders
    Constants constants;
};

/// The 15 Porter-Duff modes, then the 15 advanced ones.
const std::vector<BlendMode>& blendModes();

/// Ramps of colour and alpha that reach both 0 and 255, the size of a tile of the sheet.
Image sampleSource();
Image sampleBackdrop();

/// The contact sheet has five tiles to a row, and room for a label above each.
Box sheetTile(int index);
Box sheetArea(int tiles);

} // namespace vkmini
