// What a push block and a constant become in SPIR-V, and checking the C++ side against that.
#include "vkmini.hpp"

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include <set>

namespace {

const vkmini::Glsl kGlow{"glow.frag", vkmini::here(), R"(
#version 460
// [shader]
layout(push_constant) uniform Glow {
    mat2 shape;
    float radius;
    vec3 inner;
    float softness;
    vec3 outer;
} glow;

layout(constant_id = 3) const bool RINGS = true;
layout(constant_id = 4) const float GAIN = 0.25;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    float reach = length(glow.shape * (uv - 0.5));
    float fade = clamp((reach - glow.radius) / glow.softness, 0.0, 1.0);
    if (RINGS) {
        fade = max(fade, abs(fract(reach * 12.0) - 0.5));
    }
    pixel = vec4(mix(glow.inner, glow.outer, fade) * GAIN, 1.0);
}
// [/shader]
)"};

// [structs]
struct NaiveGlow {
    glm::mat2 shape;
    float radius;
    glm::vec3 inner;
    float softness;
    glm::vec3 outer;
    std::array<float, 3> padding; // the right amount, in the wrong place
};
VKMINI_MEMBERS(NaiveGlow, shape, radius, inner, softness, outer);

struct Glow {
    glm::mat2 shape;
    float radius;
    std::array<float, 3> padding;
    glm::vec3 inner;
    float softness;
    glm::vec3 outer;
};
VKMINI_MEMBERS(Glow, shape, radius, inner, softness, outer);
static_assert(sizeof(NaiveGlow) == sizeof(Glow));
// [/structs]

template <class Struct> Struct glowValues() {
    Struct values{};
    values.shape = glm::mat2(1.0F, 0.3F, 0.2F, 1.4F);
    values.radius = 0.15F;
    values.inner = {1.0F, 0.8F, 0.3F};
    values.softness = 0.3F;
    values.outer = {0.15F, 0.1F, 0.4F};
    return values;
}

std::vector<std::string> disassemble(const vkmini::Spirv& spirv) {
    std::string text;
    if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_3).Disassemble(spirv, &text))
        throw vkmini::Error("cannot disassemble");
    text.pop_back();
    const std::vector<std::string_view> lines = vkmini::split(text, '\n');
    return {lines.begin(), lines.end()};
}

/// Prints the instructions that contain any of `needles`.
void show(const std::vector<std::string>& module, const char* note,
          const std::vector<std::string>& needles) {
    fmt::print("; {}\n", note);
    for (const std::string& line : module) {
        const auto inLine = [&](const std::string& needle) {
            return (line + '\n').contains(needle);
        };
        if (std::ranges::any_of(needles, inLine)) fmt::print("  {}\n", line);
    }
}

void annotate(const std::vector<std::string>& module) {
    show(module, "the layout is spelled out, member by member", {"Decorate %Glow "});
    show(module, "the type itself has no offsets", {"%Glow = "});
    show(module, "the storage class makes it a push block",
         {"OpTypePointer PushConstant %Glow", "%glow = "});
    const auto chain = std::ranges::find_if(
        module, [](const std::string& line) { return line.ends_with("%glow %int_2"); });
    if (chain != module.end()) {
        const std::string pointer = chain->substr(0, chain->find(' '));
        show(module, "reading member 2: a pointer to it, then a load",
             {*chain, ' ' + pointer + '\n'});
    }
    show(module, "each constant has an id and a default", {"SpecId", "OpSpecConstant"});
}

// [freeze]
vkmini::Spirv freeze(const vkmini::Spirv& spirv, bool rings) {
    const std::unordered_map<std::uint32_t, std::string> values{{3, rings ? "true" : "false"},
                                                                {4, "1.0"}};
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(values))
        .RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass()) // such as N > 4
        .RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateBlockMergePass());
    vkmini::Spirv frozen;
    if (!optimizer.Run(spirv.data(), spirv.size(), &frozen))
        throw vkmini::Error("cannot freeze the constants");
    return frozen;
}
// [/freeze]

void showWhatWent(const std::vector<std::string>& before, const std::vector<std::string>& after,
                  bool rings) {
    const std::set<std::string> kept(after.begin(), after.end());
    fmt::print("; with RINGS frozen at {}, these leave main()\n", rings);
    bool inMain = false;
    for (const std::string& line : before) {
        inMain = inMain || line.contains("= OpFunction ");
        if (inMain && !kept.contains(line)) fmt::print("  {}\n", line);
    }
    const auto isBranch = [](const std::string& line) {
        return line.contains("OpBranchConditional");
    };
    fmt::print("; instructions: {} -> {}; conditional branches: {} -> {}\n", before.size(),
               after.size(), std::ranges::count_if(before, isBranch),
               std::ranges::count_if(after, isBranch));
}

constexpr int kBytePixels = 14;
constexpr int kRowPixels = 22;
constexpr std::array<vkmini::Color, 5> kMemberColors{{{0.2F, 0.3F, 0.7F, 1},
                                                      {0.1F, 0.5F, 0.4F, 1},
                                                      {0.7F, 0.4F, 0.1F, 1},
                                                      {0.5F, 0.2F, 0.6F, 1},
                                                      {0.7F, 0.2F, 0.3F, 1}}};

/// Sixteen bytes to a row. What no member covers is padding.
void drawByteMap(const vkmini::Frame& frame, int top, const std::vector<vkmini::Member>& members,
                 std::uint32_t size) {
    for (std::uint32_t byte = 0; byte < size; ++byte) {
        const auto owner = std::ranges::find_if(members, [&](const vkmini::Member& member) {
            return byte >= member.offset && byte < member.offset + member.size;
        });
        const int x = 24 + static_cast<int>(byte % 16) * kBytePixels;
        const int y = top + static_cast<int>(byte / 16) * kRowPixels;
        if (byte % 16 == 0) frame.label(std::to_string(byte), 6, y + 7);
        if (owner == members.end()) {
            frame.label("x", x + 4, y + 7, {0.5F, 0.5F, 0.5F, 1});
        } else {
            frame.fill({{x, y, kBytePixels - 1, kRowPixels - 2}},
                       kMemberColors[(owner - members.begin()) % kMemberColors.size()]);
        }
    }
    for (const vkmini::Member& member : members) {
        const auto offset = static_cast<int>(member.offset);
        frame.label(member.name, 28 + offset % 16 * kBytePixels,
                    top + offset / 16 * kRowPixels + 7);
    }
}

// [mistakes]
void makeMistake(const std::string& mistake, const vkmini::Vk& vk, const vkmini::Program& program) {
    if (mistake == "padding") program.push<NaiveGlow>();
    if (mistake == "id") createPipeline(vk, {program, {{5, true}}});
    if (mistake == "type") createPipeline(vk, {program, {{"GAIN", 1}}});
}
// [/mistakes]

void chapter(vkmini::App& app) {
    bool rings = false;
    bool useFrozen = false;
    std::string mistake;
    app.flags.toggle("--rings", rings, "Set the constant RINGS");
    app.flags.toggle("--frozen", useFrozen, "Draw with the frozen module");
    app.flags.choice("--mistake", mistake, {"padding", "id", "type"},
                     "Make a mistake, to see its message");
    const auto [fullscreen, glow] = app.start({768, 256}, vkmini::kFullscreenTriangle, kGlow);

    // [checked]
    const vkmini::Program program(app.vk, {fullscreen, glow}); // derives the push ranges
    const vkmini::Push<Glow> push = program.push<Glow>();      // checks the struct, once
    const auto specialize = [&] {
        return createPipeline(app.vk,
                              {program, {{"RINGS", rings}, {"GAIN", 1.0}}, app.renderOptions()});
    };
    // [/checked]
    makeMistake(mistake, app.vk, program);

    const std::vector<std::string> text = disassemble(glow.spirv());
    annotate(text);
    showWhatWent(text, disassemble(freeze(glow.spirv(), rings)), rings);
    const auto build = [&] {
        if (!useFrozen) return specialize();
        const vkmini::Shader frozen(app.vk, "frozen.frag", freeze(glow.spirv(), rings));
        return createPipeline(
            app.vk, {vkmini::Program(app.vk, {fullscreen, frozen}), {}, app.renderOptions()});
    };
    vk::UniquePipeline pipeline = build();

    const vkmini::Block block = glow.entry().pushBlock.value_or(vkmini::Block{});
    const auto draw = [&](const vkmini::Frame& target) {
        const vkmini::Frame frame = target.zoomedToWindow();
        frame.beginRendering();
        frame.label("what the shader reads", 24, 10);
        drawByteMap(frame, 24, block.members, block.rangeEnd());
        frame.label("what NaiveGlow holds", 24, 136);
        drawByteMap(frame, 150, vkmini::describeMember<NaiveGlow>({}, 0).members,
                    sizeof(NaiveGlow));

        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline);
        for (const int panel : {1, 2}) {
            const vkmini::Box area = frame.tile(panel, 3, 1);
            if (!frame.drawInto(area)) continue;
            if (panel == 1) { // unchecked, and validation has no complaint
                const auto naive = glowValues<NaiveGlow>();
                frame.cmd.pushConstants(program.layout(), vk::ShaderStageFlagBits::eFragment, 0,
                                        sizeof naive, &naive);
            } else {
                push(frame.cmd, glowValues<Glow>());
            }
            frame.cmd.draw(3, 1, 0, 0);
            frame.label(panel == 1 ? "NaiveGlow" : "Glow", area.x + 8, 10);
        }
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        rings = !rings;
        pipeline = build();
    };
    app.run({draw, onKey, [&] { return fmt::format("RINGS {} (Space)", rings); }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p24-spirv",
                              "Constants in SPIR-V, and checks of the C++ side", chapter);
}
