// Usage: cache_hits FOLDER FIRST COUNT [wait]. On the AMD compiler, whose pipeline cache holds real
// code: prints how many of these variants the folder's cache file has, and then adds the others.
// With "wait", it reads a line before it saves.
#include "vkmini.hpp"

#include <iostream>

namespace {

const vkmini::Glsl kKernel{"seed.comp", vkmini::here(), R"(
#version 460
layout(constant_id = 0) const int SEED = 0;
layout(binding = 0) buffer Result { float x; };
void main() { x = sin(x * float(SEED)); }
)"};

int countHits(const std::vector<std::string>& words) {
    using namespace vkmini;
    turnOffDriverCache();
    Vk vk;
    vk.needs.required = {"pipelineCreationCacheControl"};
    if (!openAmdCompiler(vk, "navi21")) throw Error("{}", noCompilerAdvice());
    const Program program(vk, {{vk, kKernel}});
    PipelineCache cache(vk, words.at(0));
    const int first = std::stoi(words.at(1));
    int hits = 0;
    for (int seed = first; seed < first + std::stoi(words.at(2)); ++seed) {
        const PipelineDescriptor variant{program, {{"SEED", seed}}};
        const auto onlyIfCached = vk::PipelineCreateFlagBits::eFailOnPipelineCompileRequired;
        if (createPipeline(vk, variant, cache.get(), onlyIfCached)) ++hits;
        createPipeline(vk, variant, cache.get());
    }
    std::cout << hits << '\n' << std::flush;
    if (std::string line; words.size() > 3) std::getline(std::cin, line);
    cache.save();
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::exitStatusOf([&] { return countHits({argv + 1, argv + argc}); });
}
