#include "base/error.hpp"
#include "commands.hpp"
#include "declarations.hpp"
#include "identifiers.hpp"
#include "input.hpp"

namespace vkconst {
namespace {

/// For Make and Ninja: `target` depends on the files that were read.
std::string dependencyRule(const vkmini::Path& target,
                           const std::vector<vkmini::Dependency>& dependencies) {
    const auto escaped = [](const vkmini::Path& path) {
        std::string text;
        for (const char c : absolute(path).string()) {
            if (c == '\n') throw vkmini::Error("a depfile cannot name a path with a line break");
            if (c == ' ' || c == '#' || c == '$') text += c == '$' ? '$' : '\\';
            text += c;
        }
        return text;
    };
    std::string rule = escaped(target) + ':';
    for (const auto& [path, hash] : dependencies) {
        if (hash) rule += ' ' + escaped(path);
    }
    return rule + '\n';
}

} // namespace

int headerCommand(const Arguments& arguments) {
    std::vector<std::string> files;
    std::string output;
    std::string depfile;
    vkmini::Flags flags(
        "vkconst header",
        "Prints a C++17 header with each shader's push struct and specialization constants.");
    flags.texts("FILE", files, "FILE", "GLSL or .spv");
    flags.text("-o,--output", output, "FILE", "Write the header here");
    flags.text("--depfile", depfile, "FILE",
               "With --output: list the files read, for Make or Ninja");
    ShaderInput input(flags);
    flags.example("vkconst header quad.vert quad.frag -o quad.hpp");
    flags.parse(arguments);
    if (!depfile.empty() && output.empty()) throw vkmini::UsageError("--depfile needs --output");
    vkmini::requireDifferentOutputs(output, depfile);

    Scope namespaces;
    std::string body;
    bool hasConstants = false;
    for (const vkmini::Path file : files) {
        const vkmini::Reflection module = input.load(file).reflection;
        hasConstants = hasConstants || !module.constants.empty();
        const std::string name = namespaces.declare(file.filename().string(), "shader");
        body += fmt::format("\nnamespace shaders::{0} {{\n{1}\n}} // namespace shaders::{0}\n",
                            name, declarationsFor(module));
    }
    const std::string header = fmt::format(
        "// Written by vkconst header. Edit the shader, not this file.\n#pragma once\n\n"
        "#include <cstddef>\n#include <cstdint>\n{}{}",
        hasConstants ? "#include <limits>\n\n#include <vulkan/vulkan_core.h>\n" : "", body);
    if (output.empty()) {
        fmt::print("{}", header);
        return 0;
    }
    for (const std::string& written : {output, depfile}) input.requireNotAnInput(written);
    vkmini::writeFile(output, header);
    if (!depfile.empty()) vkmini::writeFile(depfile, dependencyRule(output, input.dependencies));
    return 0;
}

} // namespace vkconst
