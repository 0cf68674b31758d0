#include "support.hpp"

namespace {

template <class T> struct Holder {
    T value;
};
template <class T> Member describeStruct(const Holder<T>* /*type*/) {
    return {.kind = Member::Kind::Struct,
            .structName = "Holder",
            .members = {describeMember<T>("value", 0)}};
}

struct TightLight {
    glm::vec3 color;
};
VKMINI_MEMBERS(TightLight, color);

struct PaddedLight {
    glm::vec3 color;
    float padding;
};
VKMINI_MEMBERS(PaddedLight, color);

struct BothStages {
    glm::mat4 placement;
    float phase;
    alignas(16) glm::vec4 paint;
};
VKMINI_MEMBERS(BothStages, placement, phase, paint);

struct Widths {
    std::uint8_t lane;
    Half weight;
    double origin;
    std::uint64_t serial;
    std::array<Half, 3> bias;
    std::int16_t nudge;
    std::uint16_t count;
};
VKMINI_MEMBERS(Widths, lane, weight, origin, serial, bias, nudge, count);

class PushTest : public OnDevice {
protected:
    /// The complaint about a C++ `T` for the shader's member `value`.
    template <class T> std::string complaint(const std::string& declaration) const {
        const Program program(
            vk,
            {shader("a.comp", "struct Light { vec3 color; };\nlayout(push_constant) uniform P { " +
                                  declaration + "; };")});
        return errorOf([&] { program.push<Holder<T>>(); });
    }
};

TEST_F(PushTest, TypesThatFit) {
    SKIP_WITHOUT("shaderFloat64", "shaderFloat16", "shaderInt8", "shaderInt16", "shaderInt64");
    const auto fits = HasSubstr("nothing was thrown");
    EXPECT_THAT(complaint<glm::mat4>("mat4 value"), fits);
    EXPECT_THAT((complaint<std::array<float, 16>>("mat4 value")), fits);
    EXPECT_THAT(complaint<glm::mat3x4>("mat3 value"), fits);
    EXPECT_THAT(complaint<glm::vec4[2]>("vec3 value[2]"), fits);
    EXPECT_THAT(complaint<int[2][3]>("int value[2][3]"), fits);
    EXPECT_THAT(complaint<vk::Bool32>("bool value"), fits);
    EXPECT_THAT(complaint<PaddedLight[2]>("Light value[2]"), fits);
    EXPECT_THAT(complaint<float[3][2]>("layout(row_major) mat2x3 value"), fits);
    EXPECT_NO_THROW(Program(vk, {shaderFile("mixed_widths_odd_end.comp")}).push<Widths>());
}

TEST_F(PushTest, ErrorsNameTheMemberBothSidesAndTheFix) {
    EXPECT_THAT(complaint<int>("float value"),
                HasSubstr("Holder.value is int in C++ and float in the shader; make it float"));
    EXPECT_THAT(complaint<glm::mat3>("mat3 value"), HasSubstr("make it float[3][4]"));
    EXPECT_THAT(complaint<glm::mat3>("mat2 value"), HasSubstr("make it float[2][2]"));
    EXPECT_THAT(complaint<glm::vec3[2]>("vec3 value[2]"), HasSubstr("make it float[2][4]"));
    EXPECT_THAT(complaint<glm::vec4>("vec2 value"), HasSubstr("is vec4 in C++ and vec2"));
    EXPECT_THAT(complaint<int[3][2]>("int value[2][3]"), HasSubstr("make it int[2][3]"));
    EXPECT_THAT(complaint<bool>("bool value"), HasSubstr("vk::Bool32"));
    EXPECT_THAT(complaint<glm::mat4>("layout(row_major) mat4 value"), HasSubstr("by rows"));
    EXPECT_THAT(complaint<TightLight[2]>("Light value[2]"), HasSubstr("from 12 to 16 bytes"));
    EXPECT_THAT(complaint<float>("float first; float value"),
                HasSubstr("nothing for the shader's float first"));
    EXPECT_THAT(complaint<float>("layout(offset = 8) float value"),
                HasSubstr("at byte 0 in C++ and at byte 8 in the shader; put 8 bytes"));
    EXPECT_THAT(
        errorOf([&] { Program(vk, {shaderFile("per_stage_range.vert")}).push<BothStages>(); }),
        HasSubstr("BothStages.paint is in no shader's push block"));
}

TEST_F(PushTest, AStrippedModuleIsMatchedByOffset) {
    Glsl glsl = loadGlsl(VKMINI_TESTS "/shaders/per_stage_range.frag");
    glsl.optimize = true;
    const Program program(
        vk, {shaderFile("per_stage_range.vert"), Shader(vk, "stripped", compile(glsl))});
    ASSERT_EQ(program.shaders()[1].entry().pushBlock.value_or(Block{}).members.at(0).name, "");
    EXPECT_NO_THROW(program.push<BothStages>());
}

TEST_F(PushTest, OverlappingRangesTakeThreeValidCalls) {
    SKIP_WITHOUT("shaderFloat64", "shaderFloat16", "shaderInt8", "shaderInt16", "shaderInt64");
    using enum vk::ShaderStageFlagBits;
    using Ranges = std::vector<vk::PushConstantRange>;
    const Program program(vk,
                          {shaderFile("per_stage_range.vert"), shaderFile("per_stage_range.frag")});
    EXPECT_EQ(program.ranges(), (Ranges{{eVertex, 0, 68}, {eFragment, 64, 32}}));
    const auto calls = [](const std::vector<PushRange>& ranges) {
        Ranges result;
        for (const auto& [stages, offset, size] : splitIntoPushes(ranges))
            result.emplace_back(vk::ShaderStageFlags(stages), offset, size);
        return result;
    };
    EXPECT_EQ(calls(pushRangesOf(program.entries())),
              (Ranges{{eVertex, 0, 64}, {eVertex | eFragment, 64, 4}, {eFragment, 68, 28}}));
    vk.submitAndWait([&](vk::CommandBuffer cmd) { program.push<BothStages>()(cmd, {}); });

    EXPECT_EQ(calls({{0x1, 16, 8}, {0x10, 32, 16}}),
              (Ranges{{eVertex, 16, 8}, {eFragment, 32, 16}}));
    EXPECT_EQ(Program(vk, {shaderFile("mixed_widths_odd_end.comp")}).ranges(),
              (Ranges{{eCompute, 0, 36}}));
}

} // namespace
