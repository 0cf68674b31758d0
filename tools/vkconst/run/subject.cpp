#include "run/subject.hpp"

#include "base/text.hpp"
#include "edit/adapt.hpp"
#include "edit/rewrite.hpp"
#include "input/expression.hpp"

namespace vkconst {
namespace {

std::vector<std::array<std::int64_t, 3>> invocationsOf(const std::string& text,
                                                       const Subject& subject) {
    const std::vector<std::string> axes = splitExpressions(text);
    if (axes.size() > 3)
        throw vkmini::UsageError("--invocations takes X[,Y[,Z]], not '{}'",
                                 vkmini::printable(text));
    if (!subject.isCompute())
        throw vkmini::UsageError("--invocations is for compute shaders; give --size");
    const Combinations& all = subject.combinations;
    std::vector<std::array<std::int64_t, 3>> result(all.size(), {1, 1, 1});
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const std::vector<std::int64_t> values =
            evaluate("--invocations", axes[axis], "int64_t", subject.module->reflection, all.size(),
                     [&](std::size_t i) { return all.bits(i); });
        for (std::size_t i = 0; i < all.size(); ++i) result[i][axis] = values[i];
    }
    return result;
}

std::vector<std::string> obstaclesIn(const vkmini::EntryPoint& entry) {
    using enum vkmini::DescriptorKind;
    std::vector<std::string> obstacles;
    for (const vkmini::Descriptor& own : entry.descriptors) {
        if (own.kind == AccelerationStructure || own.kind == Unknown) {
            obstacles.push_back(
                fmt::format("'{}' (set {}, binding {}) is of the kind {}, which cannot be made up",
                            own.label(), own.set, own.binding, kindName(own.kind)));
        } else if (own.block && own.block->members.empty() && !own.block->problem.empty()) {
            obstacles.push_back(
                fmt::format("'{}' cannot be laid out: {}", own.label(), own.block->problem));
        }
    }
    return obstacles;
}

std::uint32_t shownLocation(const vkmini::EntryPoint& entry, int wanted) {
    if (wanted < 0) return entry.outputs.empty() ? 0 : entry.outputs[0].location;
    if (std::ranges::count(entry.outputs, static_cast<std::uint32_t>(wanted),
                           &vkmini::Varying::location) == 0)
        throw vkmini::Error("no output starts at location {}", wanted);
    return wanted;
}

} // namespace

SubjectFlags::SubjectFlags(vkmini::Flags& flags, std::size_t mostCombinations)
    : mostCombinations_(mostCombinations), input_(flags) {
    const bool lists = mostCombinations > 1;
    flags.text("FILE", file_, "FILE", "A fragment or compute shader, GLSL or .spv");
    flags.texts("--spec", constants_, lists ? "NAME=V1,V2,..." : "NAME=VALUE",
                lists ? "A specialization constant, by name or id, and the values to try"
                      : "A specialization constant, by name or id");
    flags.texts("--push", push_, "NAME=V1,V2,...",
                "A push member or a part of one; matrices go column by column");
    flags.texts("--uniform", uniforms_, "NAME=V1,V2,...",
                "The same for a member of a uniform or storage block");
    flags.texts("--texture", textures_, "NAME=FILE", "A PNG or PPM for an image");
    flags.texts("--buffer", buffers_, "NAME=FILE", "A buffer's raw bytes");
    flags.texts("--buffer-size", bufferSizes_, "NAME=BYTES", "The size of a buffer without a file");
    flags.text("--invocations", invocations_, "X[,Y[,Z]]",
               "The size of a compute job; each may be an expression over constants");
    flags.text("--entry", entry_, "NAME", "For a module with several entry points");
    flags.number("--location", location_, -1, 255, "The fragment output to draw; -1 is the first");
    flags.number("--time-limit", timeLimit_, 0, 86400,
                 "Seconds that one run may take; 0 is 10 on a GPU and 60 on a CPU");
}

void SubjectFlags::addSaveFlag(vkmini::Flags& flags) {
    flags.texts("--save", saved_, "NAME=FILE", "Write a buffer or image afterwards");
}

void SubjectFlags::addExpectFlags(vkmini::Flags& flags) {
    flags.number("--tolerance", tolerance_, 0, 1e30F,
                 "How far a real number may be off, as a share of its right value");
    flags.texts("--expect", expected_, "NAME=FILE", "The right answer for a buffer or image");
}

std::vector<vkmini::Path> SubjectFlags::dataFiles() const {
    std::vector<vkmini::Path> files;
    for (const auto& [flag, list] :
         {std::pair("--texture", &textures_), {"--buffer", &buffers_}, {"--expect", &expected_}}) {
        for (const Assignment& given : parseAssignments(flag, *list))
            files.emplace_back(given.value);
    }
    return files;
}

void SubjectFlags::requireSafeOutputs(const Subject& subject, const vkmini::Path& output) const {
    std::vector<vkmini::Path> outputs{output};
    for (const Assignment& save : subject.saved) {
        for (const vkmini::Path& earlier : outputs)
            vkmini::requireDifferentOutputs(earlier, save.value);
        requireNotAShader(outputs.emplace_back(save.value));
    }
    for (const vkmini::Path& written : outputs) {
        vkmini::requireFolderOf(written);
        requireNotAnInput(looked_, written);
        for (const vkmini::Path& data : dataFiles()) vkmini::requireDifferentFiles(data, written);
    }
}

Subject SubjectFlags::load(const vkmini::Path& output) {
    const std::vector<Assignment> constants = parseAssignments("--spec", constants_);
    looked_.clear();
    Module original = input_.load(file_, looked_);
    vkmini::Needs needs = validateForDriver(original);
    needs.required.insert(needs.required.end(), {"robustBufferAccess", "robustImageAccess"});

    const std::size_t entryIndex =
        chooseEntry(original, entry_, {vkmini::Stage::Fragment, vkmini::Stage::Compute});
    const std::uint32_t location =
        shownLocation(original.reflection.entryPoints[entryIndex], location_);
    const auto module =
        std::make_shared<const Module>(original.name, adapted(original.spirv, location));
    Subject subject{module,
                    entryIndex,
                    usageOf(module->spirv),
                    needs,
                    obstaclesIn(module->reflection.entryPoints[entryIndex]),
                    Combinations(module->reflection, constants, mostCombinations_),
                    {},
                    parseAssignments("--push", push_),
                    parseAssignments("--uniform", uniforms_),
                    parseAssignments("--texture", textures_),
                    parseAssignments("--buffer", buffers_),
                    parseAssignments("--buffer-size", bufferSizes_),
                    parseAssignments("--expect", expected_),
                    parseAssignments("--save", saved_),
                    timeLimit_,
                    tolerance_};
    if (!invocations_.empty()) subject.invocations = invocationsOf(invocations_, subject);
    requireSafeOutputs(subject, output);
    return subject;
}

} // namespace vkconst
