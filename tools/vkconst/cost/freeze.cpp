#include "edit/freeze.hpp"
#include "commands.hpp"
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
    const vkmini::ConstantBits values =
        Combinations(module.reflection, parseAssignments("--spec", specs), 1).bits(0);
    explainCrashes("SPIRV-Tools crashed on " + file);
    const Frozen result = freeze(std::move(module), values, true);
    if (!result.note.empty()) fmt::print(stderr, "note: {}\n", result.note);
    const vkmini::ByteView bytes = vkmini::bytesOf<std::uint32_t>(result.spirv);
    if (output == "-") {
        (void)std::fwrite(bytes.data(), 1, bytes.size(), stdout); // a failure is seen at the exit
    } else {
        vkmini::writeFile(output, bytes);
    }
    return 0;
}

} // namespace vkconst
