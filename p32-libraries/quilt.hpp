// The scene of chapters 32 and 33: 64 materials, each drawn in 16 blend states, and a stopwatch
// around the work of getting them ready.
#pragma once

#include "vkmini.hpp"

#include "lit_mesh.hpp"

inline const vkmini::Glsl kPatch{"patch.vert", vkmini::here(), R"(
#version 460
layout(push_constant) uniform Patch { int material; int state; ivec2 grid; } own;
layout(location = 0) out vec2 uv;
void main() {
    vec2 corner = vec2(0x16 >> gl_VertexIndex & 1, 0x34 >> gl_VertexIndex & 1);
    uv = (vec2(own.state % 4, own.state / 4) + corner) / 4.0;
    vec2 tile = vec2(own.material % own.grid.x, own.material / own.grid.x);
    gl_Position = vec4((tile + uv) / vec2(own.grid) * 2.0 - 1.0, 0.0, 1.0);
}
)"};

// Plane waves that cross at equal angles.
inline const vkmini::Glsl kCrystal{"crystal.frag", vkmini::here(), R"(
#version 460
// [material]
layout(constant_id = 0) const int WAVES = 1;
layout(constant_id = 1) const float HUE = -1.0;
// [/material]
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;
#ifdef LIGHTS
// [lit]
layout(constant_id = 2) const bool LIT = false;  // and no material turns it on
layout(location = 1) in vec4 light[LIGHTS];
// [/lit]
#endif

float wave(float turns) { return cos(6.2831853 * (fract(turns + 0.5) - 0.5)); }

void main() {
    float height = 0.0;
    for (int i = 0; i < WAVES; ++i) {
        float turn = 0.5 * float(i) / float(WAVES);
        vec2 direction = vec2(wave(turn), wave(turn - 0.25));
        height += wave((1.5 + 0.5 * float(WAVES)) * dot(uv - 0.3, direction));
    }
    float shade = clamp(0.6 * height / sqrt(float(WAVES)), -1.0, 1.0);
    float turn = HUE + 0.2 * shade;
    vec3 hue = vec3(wave(turn), wave(turn - 0.2), wave(turn - 0.4));
    pixel = vec4((0.55 + 0.45 * hue) * (0.6 + 0.4 * shade), 0.7);
#ifdef LIGHTS
    for (int i = 0; LIT && i < LIGHTS; ++i) pixel.rgb += pixel.rgb * light[i].rgb + light[i].a;
#endif
}
)"};

struct Patch {
    int material;
    int state;
    glm::ivec2 grid;
};
VKMINI_MEMBERS(Patch, material, state, grid);

constexpr int kMaterials = 64;
constexpr int kStates = 16;

// [scene]
inline vkmini::Constants constantsOf(int material) {
    const int row = material / 8;
    return {{"WAVES", 3 + material % 8}, {"HUE", static_cast<float>(row) / 8}};
}

inline vk::ColorBlendEquationEXT blendOf(int state) {
    using enum vk::BlendFactor;
    constexpr std::array kSource{eOne, eSrcAlpha, eOneMinusDstColor, eSrcColor};
    constexpr std::array kBackdrop{eZero, eOneMinusSrcAlpha, eDstColor, eOneMinusSrcColor};
    return {kSource[state % 4], kBackdrop[state / 4], vk::BlendOp::eAdd, eZero, eOne,
            vk::BlendOp::eAdd};
}
// [/scene]

// [way]
/// A way to have every material in every state. Each does its work in the steps that it needs.
struct Way {
    virtual ~Way() = default;
    virtual void addState(int /*state*/) {}
    virtual void addMaterial(int /*material*/) {}
    virtual void combine(int /*material*/, int /*state*/) {}

    virtual void beginFrame(const vkmini::Frame& /*frame*/) {}
    /// Called for each state of one material in turn, from 0, and then for the next material.
    virtual void bind(vk::CommandBuffer cmd, int material, int state) = 0;
    /// Waits for whatever is being made in the background.
    virtual void finish() {}
};
// [/way]

class Quilt {
public:
    static constexpr vk::Extent2D kSize{512, 512};

    int materials = kMaterials;
    int threads = vkmini::coreCount();
    int rounds = 0;
    bool driverCache = false;
    bool mesh = false;

    /// Adds its flags to the chapter's, and reads them all.
    void parse(vkmini::App& app) {
        app.flags.number("--materials", materials, 1, kMaterials, "How many materials");
        app.flags.number("--threads", threads, 1, 256, "Threads that compile");
        app.flags.number("--compare", rounds, 0, 1000,
                         "First time the drawing of every way, for this many rounds");
        app.flags.toggle("--driver-cache", driverCache,
                         "Leave the driver's own disk cache on, which hides compiles");
        app.flags.toggle("--mesh", mesh,
                         "Draw patches as fine meshes, with lighting that the materials ignore");
        app.reportFlag();
        app.parse();
        if (!driverCache) vkmini::turnOffDriverCache();
    }

    /// Opens the device, and makes the shaders' layout and what is bound to it.
    vkmini::Program start(vkmini::App& app, const vkmini::Needs& needs) {
        const auto [vertex, fragment] =
            app.start(kSize, needs, mesh ? withLights(kLitMesh) : kPatch,
                      mesh ? withLights(kCrystal) : kCrystal);
        program_.emplace(app.vk, std::vector{vertex, fragment});
        push_ = program_->push<Patch>();
        if (mesh) lights_.emplace(app.vk, *program_);
        return *program_;
    }

    /// Takes every step. Reports what one more material, and one more state for a material, cost.
    vkmini::Report prepare(Way& way) const {
        const auto timed = [](const auto& step) {
            const vkmini::Stopwatch stopwatch;
            step();
            return stopwatch.milliseconds();
        };
        std::vector<double> stateMs(kStates), materialMs(materials), combineMs(materials);
        for (int state = 0; state < kStates; ++state)
            stateMs[state] = timed([&] { way.addState(state); });
        vkmini::parallelFor(materials, threads, [&](std::size_t index) {
            const int material = static_cast<int>(index);
            materialMs[index] = timed([&] {
                way.addMaterial(material);
                way.combine(material, 0);
            });
            combineMs[index] = timed([&] {
                for (int state = 1; state < kStates; ++state) way.combine(material, state);
            });
        });
        return {
            {"new_material_ms", vkmini::median(materialMs)},
            {"new_state_ms", vkmini::median(stateMs) + vkmini::median(combineMs) / (kStates - 1)}};
    }

    static void print(const vkmini::Report& report) {
        for (const auto& [name, value] : report) {
            if (const double* number = std::get_if<double>(&value))
                fmt::print("{:18}{:12.4f}\n", name, *number);
        }
    }

    void draw(const vkmini::Frame& frame, Way& way) const {
        if (!program_ || !push_) throw vkmini::Error("the quilt has no shaders yet");
        const int columns = static_cast<int>(std::ceil(std::sqrt(materials)));
        const glm::ivec2 grid(columns, (materials + columns - 1) / columns);
        frame.fill({frame.tile(0, 1, 1)}, {0.2F, 0.24F, 0.4F, 1});
        way.beginFrame(frame);
        if (lights_) program_->bind(frame.cmd, lights_->set.set);
        for (int material = 0; material < materials; ++material) {
            for (int state = 0; state < kStates; ++state) {
                way.bind(frame.cmd, material, state);
                (*push_)(frame.cmd, {material, state, grid});
                frame.cmd.draw(mesh ? 6 * kCells * kCells : 6, 1, 0, 0);
            }
        }
    }

    /// Times the drawing of the ways that `make` gives for these names.
    vkmini::Report race(const vkmini::App& app, const std::vector<std::string>& names,
                        const std::function<std::unique_ptr<Way>(const std::string&)>& make) const {
        std::vector<vkmini::Rival> rivals;
        for (const std::string& name : names) {
            const std::shared_ptr way = make(name);
            way->finish();
            rivals.push_back(
                {name, [this, way](const vkmini::Frame& frame) { draw(frame, *way); }});
        }
        return vkmini::race(app.vk, app.settings.size.value_or(kSize), rivals, rounds);
    }

private:
    std::optional<vkmini::Program> program_;
    std::optional<vkmini::Push<Patch>> push_;
    std::optional<Lights> lights_;
};
