// A job as data: all that the engine needs to know, and nothing of where it came from.
#pragma once

#include "plan/values.hpp"

namespace vkconst {

enum class Goal { Render, Sweep, Tune, Cost, Freeze, Check };

struct PlannedStage {
    std::string name; ///< of its file, for messages
    vkmini::Spirv spirv;
    std::size_t entryIndex = 0;
};

/// The stages of one pipeline, in its order. A partner is made up for a stage that needs one.
using Build = std::vector<PlannedStage>;

/// Values and files, each for a name in the shader.
struct Given {
    std::vector<Assignment> push, uniforms, textures, buffers, bufferSizes, expected, saved;
};

struct Plan {
    Goal goal = Goal::Render;
    bool variesOneAtATime = false; ///< the first values, and then each second one by itself
    /// One for each combination of `macros`, with the last changing fastest.
    std::vector<Build> builds;
    std::vector<Assignment> macros, constants; ///< each with a list of values
    std::vector<std::string> conditions;       ///< that a combination must meet

    Given given;
    std::string invocations; ///< up to three expressions; empty to have the job sized by its data
    std::uint32_t width = 0, height = 0; ///< of the targets, and of images that no file gives
    int location = -1;                   ///< of the fragment output to show; -1 for the first
    int vertices = 0;                    ///< to draw; 0 for as many as there are
    int frames = 1;                      ///< runs in a row, each on what the last one left

    bool mustProve = false;          ///< refuse what would make a poor test
    bool allowsFlat = false;         ///< a result that is flat, zero or NaN is meant
    std::optional<double> tolerance; ///< absent for what suits each type
    double timeLimitSeconds = 0;     ///< 0 for the device's default

    std::string device;
    bool validates = false;

    // For Cost.
    bool withAssembly = false;
    bool withVerdicts = true;
    std::size_t measuredStage = 0;
    std::string amdFamily;
};

constexpr std::size_t mostCombinationsFor(Goal goal) {
    switch (goal) {
    case Goal::Sweep: return 256;
    case Goal::Check:
    case Goal::Cost: return 4096;
    case Goal::Tune: return 65536;
    default: return 1;
    }
}

} // namespace vkconst
