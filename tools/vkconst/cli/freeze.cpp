#include "cli/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/plan_flags.hpp"
#include "process/watched_engine.hpp"

namespace vkconst {

int freezeCommand(const Arguments& arguments) {
    std::string output;
    const vkmini::Vk noDevice;
    vkmini::Flags flags(
        "vkconst freeze",
        "Writes a module with the given constants baked in, and the dead code gone.");
    PlanFlags planFlags(flags, Goal::Freeze, noDevice);
    flags.text("-o,--output", output, "FILE", "The .spv file to write; - is standard output");
    flags.example("vkconst freeze rings.frag --spec SQUARE=true -o square.spv");
    parseWithJob(flags, arguments);
    if (output.empty()) throw vkmini::UsageError("name the file to write with -o");
    if (!vkmini::hasEnding(output, ".spv")) requireNotAShader(output);

    WatchedEngine engine;
    const Summary summary = engine.run(planFlags.load(output).plan, "optimizing").summary;
    printNotes(summary.notes);
    if (output == "-") { // a failure is seen at the exit
        (void)std::fwrite(summary.frozen.data(), 1, summary.frozen.size(), stdout);
    } else {
        vkmini::writeFile(output, summary.frozen);
    }
    return 0;
}

} // namespace vkconst
