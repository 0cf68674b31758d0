// What render, sweep and tune all take from the command line.
#pragma once

#include "base/image.hpp"
#include "input/combinations.hpp"
#include "input/input.hpp"
#include "run/usage.hpp"

namespace vkconst {

using Extent = std::array<std::uint32_t, 3>;

/// A shader to run, and what was said about its inputs. No device is involved yet.
struct Subject {
    std::shared_ptr<const Module> module; ///< adapted to run on its own
    std::size_t entryIndex = 0;
    ModuleUsage usage;
    vkmini::Needs needs;
    /// Known without a device. They are told together with the device's.
    std::vector<std::string> obstacles;

    Combinations combinations;
    std::vector<std::array<std::int64_t, 3>> invocations; ///< for each combination, if given
    std::vector<Assignment> push, uniforms, textures, buffers, bufferSizes, expected, saved;
    double timeLimitSeconds = 0; ///< 0 for the device's default
    /// A real number may differ by this share of its right value, or of a floor. See Checker.
    float tolerance = 0;

    const vkmini::EntryPoint& entry() const { return module->reflection.entryPoints[entryIndex]; }
    bool isCompute() const { return entry().stage == vkmini::Stage::Compute; }
};

class SubjectFlags {
public:
    /// With `mostCombinations` above 1, --spec takes lists.
    SubjectFlags(vkmini::Flags& flags, std::size_t mostCombinations);
    void addSaveFlag(vkmini::Flags& flags);
    void addExpectFlags(vkmini::Flags& flags);

    /// `output` is the picture that will be written, if any.
    Subject load(const vkmini::Path& output);
    /// Every file that the last load looked for, even if it failed.
    const Dependencies& dependencies() const { return looked_; }
    /// The pictures and buffers, which are read later.
    std::vector<vkmini::Path> dataFiles() const;

private:
    void requireSafeOutputs(const Subject& subject, const vkmini::Path& output) const;

    std::size_t mostCombinations_;
    std::string file_, entry_, invocations_;
    std::vector<std::string> constants_, push_, uniforms_, textures_, buffers_, bufferSizes_,
        expected_, saved_;
    int location_ = -1;
    float timeLimit_ = 0;
    float tolerance_ = 1e-4F;
    ShaderInput input_;
    Dependencies looked_;
};

} // namespace vkconst
