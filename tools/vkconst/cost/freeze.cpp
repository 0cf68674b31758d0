#include "commands.hpp"
#include "edit/passes.hpp"
#include "edit/rewrite.hpp"
#include "input/combinations.hpp"
#include "run/watchdog.hpp"

namespace vkconst {

int freezeCommand(const Arguments& arguments) {
    std::string file, output;
    std::vector<std::string> specs;
    vkmini::Flags flags("vkconst freeze",
                        "Writes an optimized module with the given constants baked in.");
    const ShaderInput input(flags);
    flags.text("FILE", file, "FILE", "GLSL or .spv");
    flags.texts("--spec", specs, "NAME=VALUE", "A constant to bake in; the others stay constants");
    flags.text("-o,--output", output, "FILE", "The .spv file to write; - is standard output");
    flags.example("vkconst freeze rings.frag --spec SQUARE=true -o square.spv");
    flags.parse(arguments);
    if (output.empty()) throw vkmini::UsageError("name the file to write with -o");
    if (!vkmini::hasEnding(output, ".spv")) requireNotAShader(output);

    Dependencies looked;
    Module module = input.load(file, looked);
    requireNotAnInput(looked, output);
    validateForDriver(module);
    const vkmini::ConstantBits values =
        Combinations(module.reflection, parseAssignments("--spec", specs), 1).bits(0);
    const auto requireLegalValues = [&] {
        for (std::size_t i = 0; i < module.reflection.entryPoints.size(); ++i)
            module.entryWith(i, values);
    };
    // With a constant left open, a size that is wrong now may still become right.
    if (values.size() == module.reflection.constants.size()) requireLegalValues();
    explainCrashes("SPIRV-Tools crashed on " + file +
                   "; either a value divides by zero or overflows, or the module uses an extension "
                   "that needs a newer SPIRV-Tools");
    std::optional<Module> result;
    try {
        validateForDriver(result.emplace(file, frozen(module.spirv, values)));
    } catch (const vkmini::Error&) {
        requireLegalValues(); // it has the better words
        throw;
    }
    for (const vkmini::EntryPoint& entry : result->reflection.entryPoints) {
        for (std::size_t axis = 0; axis < 3 && entry.workgroup; ++axis) {
            if (entry.workgroup->size[axis] == 0 && entry.workgroup->dependsOn[axis].empty())
                throw vkmini::Error("{}: the workgroup's {} would be 0", file, "xyz"[axis]);
        }
    }
    const vkmini::ByteView bytes = vkmini::bytesOf<std::uint32_t>(result->spirv);
    if (output == "-") {
        (void)std::fwrite(bytes.data(), 1, bytes.size(), stdout); // a failure is seen at the exit
    } else {
        vkmini::writeFile(output, bytes);
    }
    return 0;
}

} // namespace vkconst
