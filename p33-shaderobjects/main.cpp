// Chapter 32's quilt with no pipeline at all: shader objects, and their binaries on disk.
#include "vkmini.hpp"

#include "../p32-libraries/quilt.hpp"

namespace {

constexpr std::array kStages{vk::ShaderStageFlagBits::eVertex, vk::ShaderStageFlagBits::eFragment};

// [state]
/// All that a pipeline would have held. Nothing has a default, and each feature that the device has
/// turned on adds its own state.
void setState(const vkmini::Vk& vk, const vkmini::Frame& frame) {
    const vk::CommandBuffer cmd = frame.cmd;
    const glm::vec2 size(frame.extent.width, frame.extent.height);
    cmd.setVertexInputEXT({}, {});
    cmd.setPrimitiveTopology(vk::PrimitiveTopology::eTriangleList);
    cmd.setPrimitiveRestartEnable(VK_FALSE);

    cmd.setViewportWithCount(vk::Viewport(0, 0, size.x, size.y, 0, 1));
    cmd.setScissorWithCount(vk::Rect2D({}, frame.extent));
    cmd.setRasterizerDiscardEnable(VK_FALSE);
    cmd.setPolygonModeEXT(vk::PolygonMode::eFill);
    cmd.setCullMode(vk::CullModeFlagBits::eNone);
    cmd.setFrontFace(vk::FrontFace::eCounterClockwise);
    cmd.setDepthBiasEnable(VK_FALSE);

    cmd.setRasterizationSamplesEXT(vk::SampleCountFlagBits::e1);
    cmd.setSampleMaskEXT(vk::SampleCountFlagBits::e1, vk::SampleMask{1});
    cmd.setAlphaToCoverageEnableEXT(VK_FALSE);
    cmd.setDepthTestEnable(VK_FALSE);
    cmd.setDepthWriteEnable(VK_FALSE);
    cmd.setStencilTestEnable(VK_FALSE);

    cmd.setColorBlendEnableEXT(0, vk::Bool32{VK_TRUE});
    cmd.setColorWriteMaskEXT(0, vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags);

    // Stages that the device has and the draw does not use must be bound to nothing.
    using enum vk::ShaderStageFlagBits;
    for (const auto& [feature, stage] : {std::pair("tessellationShader", eTessellationControl),
                                         {"tessellationShader", eTessellationEvaluation},
                                         {"geometryShader", eGeometry},
                                         {"taskShader", eTaskEXT},
                                         {"meshShader", eMeshEXT}}) {
        if (vk.has(feature)) cmd.bindShadersEXT(stage, vk::ShaderEXT());
    }
}
// [/state]

class ShaderObjects : public Way {
public:
    /// `stored` is what an earlier run's binaries() gave, or empty.
    ShaderObjects(const vkmini::Vk& vk, vkmini::Program program, bool linked,
                  vkmini::Records stored)
        : vk_(vk), program_(std::move(program)), linked_(linked), stored_(std::move(stored)) {
        if (linked) return;
        const vkmini::Specialization constants(vk_, program_, {});
        sharedVertex_ = std::move(create({describe(0, constants)}, "vertex")[0]);
    }

    // [describe]
    /// For stage 0, the vertex shader, or 1, the fragment shader.
    vk::ShaderCreateInfoEXT describe(std::size_t stage,
                                     const vkmini::Specialization& constants) const {
        vk::ShaderCreateInfoEXT info;
        if (linked_) info.flags = vk::ShaderCreateFlagBitsEXT::eLinkStage;
        if (stage == 0) info.nextStage = vk::ShaderStageFlagBits::eFragment;
        return info.setStage(kStages[stage])
            .setCodeType(vk::ShaderCodeTypeEXT::eSpirv)
            .setCode<std::uint32_t>(program_.shaders()[stage].spirv())
            .setPName("main")
            .setSetLayouts(program_.setLayouts())
            .setPushConstantRanges(program_.ranges())
            .setPSpecializationInfo(constants.stages()[stage].pSpecializationInfo);
    }

    void addMaterial(int material) override {
        const vkmini::Specialization constants(vk_, program_, constantsOf(material));
        std::vector infos{describe(1, constants)};
        if (linked_) infos.push_back(describe(0, constants)); // one call makes and links both
        materials_[material] = create(infos, nameOf(material));
    }
    // [/describe]

    // [bind]
    void beginFrame(const vkmini::Frame& frame) override {
        setState(vk_, frame);
        if (!linked_) frame.cmd.bindShadersEXT(kStages[0], *sharedVertex_);
    }

    void bind(vk::CommandBuffer cmd, int material, int state) override {
        const Shaders& own = materials_[material];
        if (state == 0 && linked_) cmd.bindShadersEXT(kStages, {*own[1], *own[0]});
        if (state == 0 && !linked_) cmd.bindShadersEXT(kStages[1], *own[0]);
        cmd.setColorBlendEquationEXT(0, blendOf(state));
    }
    // [/bind]

    // [save]
    /// What was stored, with the machine code of every shader here in its place.
    vkmini::Records binaries() const {
        vkmini::Records all = stored_;
        const auto add = [&](const std::string& key, vk::ShaderEXT shader) {
            all[key] = vkmini::bytesOf<std::uint8_t>(vk_.device->getShaderBinaryDataEXT(shader));
        };
        if (!linked_) add(keyOf("vertex", 0), *sharedVertex_);
        for (int material = 0; material < kMaterials; ++material) {
            for (std::size_t i = 0; i < materials_[material].size(); ++i)
                add(keyOf(nameOf(material), i), *materials_[material][i]);
        }
        return all;
    }
    // [/save]

    int loaded() const { return loaded_; }
    int compiled() const { return compiled_; }

private:
    using Shaders = std::vector<vk::UniqueShaderEXT>;

    std::string nameOf(int material) const {
        return fmt::format("{} {}", linked_ ? "linked" : "unlinked", material);
    }
    static std::string keyOf(const std::string& name, std::size_t index) {
        return fmt::format("{}.{}", name, index);
    }

    // [load]
    Shaders create(const std::vector<vk::ShaderCreateInfoEXT>& infos, const std::string& name) {
        std::vector<vk::ShaderCreateInfoEXT> fromBinaries;
        for (vk::ShaderCreateInfoEXT info : infos) {
            const auto found = stored_.find(keyOf(name, fromBinaries.size()));
            if (found == stored_.end()) break;
            // The code must start on a multiple of 16 bytes, as memory from `new` does.
            static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= 16);
            info.setCodeType(vk::ShaderCodeTypeEXT::eBinary)
                .setCodeSize(found->second.size())
                .setPCode(found->second.data());
            fromBinaries.push_back(info);
        }
        if (fromBinaries.size() == infos.size()) { // linked shaders load together or not at all
            auto made = vk_.device->createShadersEXTUnique(fromBinaries);
            if (made.result == vk::Result::eSuccess) { // and not eIncompatibleShaderBinaryEXT
                loaded_ += static_cast<int>(infos.size());
                return std::move(made.value);
            }
        }
        compiled_ += static_cast<int>(infos.size());
        return vk_.device->createShadersEXTUnique(infos).value;
    }
    // [/load]

    const vkmini::Vk& vk_;
    vkmini::Program program_;
    bool linked_;
    vkmini::Records stored_;
    std::atomic<int> loaded_ = 0;
    std::atomic<int> compiled_ = 0;
    vk::UniqueShaderEXT sharedVertex_;
    std::array<Shaders, kMaterials> materials_;
};

// [stamp]
/// A binary holds only for the driver's present format, and for the SPIR-V and the constants that
/// it was made from. The driver checks the first of these; the others are for us to check.
vkmini::Bytes stampOf(const vkmini::Vk& vk, const vkmini::Program& program) {
    const auto driver = vk.phys
                            .getProperties2<vk::PhysicalDeviceProperties2,
                                            vk::PhysicalDeviceShaderObjectPropertiesEXT>()
                            .get<vk::PhysicalDeviceShaderObjectPropertiesEXT>();
    std::uint64_t hash = driver.shaderBinaryVersion;
    for (const vkmini::Shader& shader : program.shaders())
        hash = vkmini::hashBytes(vkmini::bytesOf<std::uint32_t>(shader.spirv()), hash);
    for (int material = 0; material < kMaterials; ++material) {
        const std::vector<vkmini::ConstantBits> stages = program.resolve(constantsOf(material));
        hash = vkmini::hashBytes(fmt::format("{}", stages), hash);
    }
    return vkmini::Bytes(vkmini::bytesOf<std::uint8_t>(driver.shaderBinaryUUID))
        .append(vkmini::bytesOfValue(hash));
}
// [/stamp]

void chapter(vkmini::App& app) {
    std::string name = "unlinked";
    std::string folder = vkmini::userCacheFolder().string();
    app.flags.choice("--way", name, {"unlinked", "linked"}, "Whether stages are compiled together");
    app.flags.text("--cache-dir", folder, "DIR",
                   "Where the binaries live (default: your cache folder)");
    Quilt quilt;
    quilt.parse(app);
    const vkmini::Program program = quilt.start(app, {.required = {"shaderObject"}});
    requireRoomForPipelines(app.vk, std::size_t{kStates} * quilt.materials);

    const vkmini::Stopwatch creating;
    vkmini::BinaryFile file(folder, vkmini::kShaderBinaries, vkmini::cacheIdentityOf(app.vk.phys),
                            stampOf(app.vk, program));
    auto shaders = std::make_unique<ShaderObjects>(app.vk, program, name == "linked", file.load());
    vkmini::Report report = quilt.prepare(*shaders);
    report["create_all_ms"] = creating.milliseconds();
    Quilt::print(report);
    fmt::print("file: {}\nshaders: {} loaded, {} compiled\n", file.status(), shaders->loaded(),
               shaders->compiled());
    report["compiled"] = 1.0 * shaders->compiled();
    if (shaders->compiled() > 0) {
        fmt::print("file: {}\n", file.save([&](vkmini::Records savedMeanwhile) {
            vkmini::Records all = shaders->binaries();
            all.merge(savedMeanwhile);
            return all;
        }));
    }

    const auto compileAfresh = [&](const std::string& way) {
        auto own =
            std::make_unique<ShaderObjects>(app.vk, program, way == "linked", vkmini::Records{});
        quilt.prepare(*own);
        return own;
    };
    if (quilt.rounds > 0) report.merge(quilt.race(app, {"unlinked", "linked"}, compileAfresh));
    app.report(report);

    const auto draw = [&](const vkmini::Frame& frame) {
        frame.beginRendering();
        quilt.draw(frame, *shaders);
        frame.cmd.endRendering();
    };
    const auto onKey = [&](vkmini::Key key) {
        if (key != vkmini::Key::Space) return;
        name = name == "linked" ? "unlinked" : "linked";
        shaders = compileAfresh(name);
    };
    app.run({draw, onKey, [&] { return "shaders are " + name + " (Space)"; }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "p33-shaderobjects",
                              "Drawing with no pipeline, and shader binaries on disk", chapter);
}
