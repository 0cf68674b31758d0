#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/job_file.hpp"
#include "cli/json.hpp"
#include "cli/plan_flags.hpp"
#include "cli/reflection_output.hpp"

namespace vkconst {

int reflectCommand(const Arguments& arguments) {
    std::vector<std::string> names;
    bool asJson = false;
    vkmini::Flags flags("vkconst reflect",
                        "Prints what shaders expect: constants, blocks, bindings, inputs, outputs "
                        "and device features.");
    flags.texts("FILE", names, "FILE", "GLSL or .spv, or a folder of them");
    flags.toggle("--json", asJson, "Print JSON");
    ShaderLoader input;
    addLoaderFlags(flags, input);
    flags.example("vkconst reflect blur.comp -I shaders/include -D RADIUS=4 --json");
    parseWithJob(flags, arguments);

    const std::vector<vkmini::Path> files = shaderFilesIn(names);
    const bool several = names.size() > 1 || std::filesystem::is_directory(names[0]);
    const auto labelled = [&](std::size_t i, const Json& result) {
        Json json{{"file", files[i].string()}};
        json.update(result);
        return jsonText(json);
    };
    std::vector<std::string> texts(files.size());
    const auto failures = tryEach(files.size(), [&](std::size_t i) {
        Dependencies looked;
        const Module module = input.load(files[i], looked);
        if (asJson) {
            texts[i] = several ? labelled(i, reflectionJson(module))
                               : jsonText(reflectionJson(module)) + '\n';
        } else {
            texts[i] =
                (several ? fmt::format("== {}\n", module.name) : "") + reflectionTable(module);
        }
    });
    if (asJson && several) {
        for (std::size_t i = 0; i < files.size(); ++i) {
            if (failures[i]) texts[i] = labelled(i, {{"error", messageOf(failures[i])}});
        }
        fmt::print("[\n{}\n]\n", fmt::join(texts, ",\n"));
    } else {
        std::erase(texts, "");
        fmt::print("{}", fmt::join(texts, "\n"));
    }
    requireNoFailures(failures);
    return 0;
}

} // namespace vkconst
