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
    flags.text("-o,--output", output, "FILE", "The .spv file to write");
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
    // With a constant left open, a size that is wrong now may still become right.
    if (values.size() == module.reflection.constants.size()) {
        for (std::size_t i = 0; i < module.reflection.entryPoints.size(); ++i)
            module.entryWith(i, values);
    }
    explainCrashes("SPIRV-Tools crashed on " + file);
    Module result(file + ", with these values,", frozen(module.spirv, values));
    validateForDriver(result);
    vkmini::writeFile(output, vkmini::bytesOf<std::uint32_t>(result.spirv));
    return 0;
}

} // namespace vkconst
