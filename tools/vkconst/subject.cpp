#include "subject.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "rewrite.hpp"

#include <numeric>
#include <set>

namespace vkconst {
namespace {

using vkmini::Error;
using vkmini::printable;
using vkmini::Variable;

std::vector<std::size_t> descriptorsOf(const Subject& subject) {
    constexpr std::uint32_t kFirstVersionThatListsThem = 0x10400;
    const std::vector<Variable>& variables = subject.module.reflection.variables;
    std::vector<std::size_t> indices = subject.entry().variables;
    if (subject.module.spirv[1] < kFirstVersionThatListsThem) {
        indices.resize(variables.size());
        std::iota(indices.begin(), indices.end(), 0);
    }
    std::erase_if(indices, [&](std::size_t i) {
        return variables[i].kind == Variable::Kind::Input ||
               variables[i].kind == Variable::Kind::Output;
    });
    return indices;
}

void requireNoReferences(const std::vector<vkmini::Member>& members) {
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i].kind == vkmini::Member::Kind::Reference) {
            throw Error("cannot supply the push member '{}': it is a buffer reference, and there "
                        "is no buffer",
                        labelOf(members[i], i));
        }
        requireNoReferences(members[i].members);
    }
}

void requireSuppliableStage(const Subject& subject) {
    const vkmini::EntryPoint& entry = subject.entry();
    if (entry.stage != vkmini::Stage::Fragment && entry.stage != vkmini::Stage::Compute) {
        throw Error("it is a {} shader; give a fragment or a compute shader",
                    stageName(entry.stage));
    }
    bool hasColor = false;
    for (const std::size_t index : entry.variables) {
        const Variable& variable = subject.module.reflection.variables[index];
        if (variable.component != 0) {
            throw Error("cannot supply '{}' at component {}; give it a location of its own",
                        printable(variable.name), variable.component);
        }
        if (variable.kind == Variable::Kind::Input &&
            (variable.location != 0 || variable.typeName != "vec2")) {
            throw Error("cannot supply the input '{}' ({} at location {}); the only input is a "
                        "vec2 at location 0",
                        printable(variable.name), variable.typeName, variable.location);
        }
        hasColor =
            hasColor || (variable.kind == Variable::Kind::Output && variable.location == 0 &&
                         (variable.typeName == "float" || variable.typeName.starts_with("vec")));
    }
    if (entry.stage == vkmini::Stage::Fragment && !hasColor)
        throw Error("it has no float or vector output at location 0");
}

void requireSuppliableBindings(const Subject& subject) {
    const bool compute = subject.entry().stage == vkmini::Stage::Compute;
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
    int images = 0;
    const std::vector<Variable>& variables = subject.module.reflection.variables;
    for (const std::size_t i : subject.descriptors) {
        const Variable& variable = variables[i];

        const auto cannot = [&](const std::string& why) {
            return Error("cannot supply '{}' ({} at set {}, binding {}); {}",
                         printable(variable.name), variable.typeName, variable.set,
                         variable.binding, why);
        };
        if (!taken.emplace(variable.set, variable.binding).second)
            throw cannot("another variable has that binding");
        if (variable.kind == Variable::Kind::Texture) {
            if (subject.textures.contains(i)) continue;
            throw cannot(fmt::format("give --texture {}=FILE.png",
                                     variable.name.empty() ? std::to_string(variable.binding)
                                                           : printable(variable.name)));
        }
        if (variable.kind != Variable::Kind::StorageImage || !compute || ++images > 1) {
            throw cannot("a shader may have sampler2Ds, and a compute shader one image2D");
        }
    }
    if (compute && images == 0) throw Error("it has no image2D to write its picture to");
}

void loadTexture(Subject& subject, const Assignment& texture) {
    std::vector<std::string> names;
    const std::vector<Variable>& variables = subject.module.reflection.variables;
    for (const std::size_t i : subject.descriptors) {
        if (variables[i].kind != Variable::Kind::Texture) continue;
        if (texture.name == variables[i].name ||
            (texture.name == std::to_string(variables[i].binding) &&
             !subject.textures.contains(i))) {
            subject.textures[i] = vkmini::loadImage(texture.value);
            return;
        }
        names.push_back(
            fmt::format("{} (binding {})", printable(variables[i].name), variables[i].binding));
    }
    throw Error("there is no sampler2D '{}'.\nThe shader has: {}", texture.name,
                names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", ")));
}

} // namespace

SubjectFlags::SubjectFlags(vkmini::Flags& flags, const std::string& specShape,
                           const std::string& specHelp)
    : input_(flags) {
    flags.text("FILE", file_, "FILE", "A fragment or compute shader, GLSL or .spv");
    flags.texts("--spec", constants_, specShape, specHelp);
    flags.texts("--push", push_, "NAME=V1,V2,...",
                "A push member or a part of one; matrices go column by column");
    flags.texts("--texture", textures_, "NAME=FILE",
                "A picture for a sampler2D, by name or binding");
    flags.text("--entry", entry_, "NAME", "For a module with several entry points");
}

Subject SubjectFlags::load(const vkmini::Path& output) {
    Subject subject;
    subject.constants = parseAssignments("--spec", constants_);
    subject.push = parseAssignments("--push", push_);
    const std::vector<Assignment> textures = parseAssignments("--texture", textures_);
    for (const Assignment& texture : textures) vkmini::requireDifferentFiles(texture.value, output);

    input_.dependencies.clear();
    subject.module = input_.load(file_);
    input_.requireNotAnInput(output);
    try {
        subject.entryIndex = chooseEntryPoint(subject.module.reflection, entry_);
        subject.descriptors = descriptorsOf(subject);
        requireSuppliableStage(subject);
        for (const Assignment& texture : textures) loadTexture(subject, texture);
        requireSuppliableBindings(subject);
        if (const auto& block = subject.entry().pushBlock) requireNoReferences(block->members);
    } catch (const Error& error) {
        throw Error("{}: {}", file_, error.what());
    }
    subject.needs = validateForDriver(subject.module);
    // Whole workgroups reach past the image's edge.
    subject.needs.required.emplace_back("robustImageAccess");
    return subject;
}

} // namespace vkconst
