#include "support.hpp"

namespace {

using ConstantsTest = OnDevice;

TEST(Numbers, RangesAreExact) {
    using enum Scalar::Kind;
    EXPECT_EQ(encodeNumber({Int, 8}, -128), 0x80);
    EXPECT_EQ(encodeNumber({Uint, 16}, 65535), 0xffff);
    EXPECT_EQ(encodeNumber({Int, 64}, INT64_MIN), 1ULL << 63);
    EXPECT_EQ(encodeNumber({Uint, 64}, UINT64_MAX), UINT64_MAX);
    EXPECT_EQ(encodeNumber({Float, 16}, -2.0), 0xc000);
    EXPECT_EQ(encodeNumber({Float, 32}, 1.0), 0x3f800000);
    const std::vector<std::pair<Scalar, Number>> outside{
        {{Int, 8}, 128},        {{Int, 8}, -129},    {{Uint, 32}, -1},    {{Int, 64}, UINT64_MAX},
        {{Float, 16}, 70000.0}, {{Float, 32}, 1e39}, {{Float, 32}, 1e-60}};
    for (const auto& test : outside) {
        EXPECT_THAT(errorOf([&] { encodeNumber(test.first, test.second); }),
                    HasSubstr("outside the range"));
    }
}

TEST_F(ConstantsTest, WrongNameIdTypeOrRangeListsWhatTheShaderHas) {
    const Program program(vk, {shaderFile("spec_bool_sparse_unused.frag")});
    const auto expectError = [&](const Constants& constants, const char* cause) {
        EXPECT_THAT(errorOf([&] { program.resolve(constants); }),
                    testing::AllOf(HasSubstr(cause), HasSubstr("int SHIFT = -7 (id 1000)")));
    };
    expectError({{"LEVLE", 1.0}}, "no constant named 'LEVLE'");
    expectError({{1, 1.0}}, "no constant with id 1");
    expectError({{"LEVEL", 1}}, "its type is float, and 1 is an integer");
    expectError({{"SHIFT", 1.5}}, "its type is int");
    expectError({{"INVERT", 1}}, "true or false");
    expectError({{"NEVER_READ", -1}}, "outside the range of uint");
    expectError({{"LEVEL", 1.0}, {0, 2.0}}, "given twice");
    EXPECT_EQ(program.resolve({{"SHIFT", -1}, {3, true}}).at(0),
              (ConstantBits{{3, 1}, {1000, 0xffffffff}}));
}

TEST_F(ConstantsTest, ANameGoesToEachStageUnderItsOwnId) {
    const Program program(vk, {shader("a.vert", "layout(constant_id = 1) const int N = 0;"),
                               shader("a.frag", "layout(constant_id = 2) const int N = 0;")});
    EXPECT_EQ(program.resolve({{"N", 9}}), (std::vector<ConstantBits>{{{1, 9}}, {{2, 9}}}));
}

TEST_F(ConstantsTest, AnIdWithTwoNamesIsAmbiguous) {
    const Shader vertex = shader("a.vert", "layout(constant_id = 1) const int BONES = 0;");
    const Program twoNames(
        vk, {vertex, shader("a.frag", "layout(constant_id = 1) const int LIGHTS = 0;")});
    EXPECT_THAT(errorOf([&] { twoNames.resolve({{1, 9}}); }),
                HasSubstr("id 1 is BONES in one stage and LIGHTS in another"));
    EXPECT_EQ(twoNames.resolve({{"LIGHTS", 9}}), (std::vector<ConstantBits>{{}, {{1, 9}}}));
    const Program oneName(
        vk, {vertex, shader("b.frag", "layout(constant_id = 1) const int BONES = 0;")});
    EXPECT_EQ(oneName.resolve({{1, 9}}), (std::vector<ConstantBits>{{{1, 9}}, {{1, 9}}}));
}

TEST_F(ConstantsTest, SharedMemoryIsCountedWithItsPadding) {
    SKIP_WITHOUT("shaderFloat64");
    for (const auto& [declared, bytes] : {std::pair("shared vec3 a[10];", 160U),
                                          {"shared bool a; shared dvec3 b;", 56},
                                          {"shared mat3 a[2];", 96},
                                          {"struct S { float x; vec3 y; }; shared S a[3];", 96}})
        EXPECT_EQ(shader("a.comp", declared).entry().sharedBytes, bytes) << declared;
}

TEST_F(ConstantsTest, EveryWidthArrives) {
    SKIP_WITHOUT("shaderFloat64", "shaderFloat16", "shaderInt8", "shaderInt16", "shaderInt64");
    const Shader compute =
        shader("widths.comp", R"(
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(constant_id = 0) const int8_t A = int8_t(0);
        layout(constant_id = 1) const float16_t B = 0.0hf;
        layout(constant_id = 2) const bool C = false;
        layout(constant_id = 3) const double D = 0.0lf;
        layout(constant_id = 4) const int64_t E = 0l;
        layout(binding = 0) buffer Out { float numbers[5]; };)",
               "numbers = float[](float(A), float(B), C ? 1.0 : 0.0, float(D), float(E));");
    std::array<float, 5> got{};
    const Buffer buffer =
        createBuffer(vk, sizeof got, vk::BufferUsageFlagBits::eStorageBuffer, Memory::Readback);
    const DescriptorSet set =
        createDescriptorSet(vk, {bindBuffer(0, vk::DescriptorType::eStorageBuffer, buffer)});
    const Program program(vk, {compute}, {*set.layout});
    const auto pipeline = createPipeline(
        vk, {program, {{"A", -5}, {"B", 1.5}, {"C", true}, {"D", 0.25}, {"E", -(1LL << 40)}}});
    vk.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        cmd.bindDescriptorSets(vk::PipelineBindPoint::eCompute, program.layout(), 0, set.set, {});
        cmd.dispatch(1, 1, 1);
        memoryBarrier(cmd, use::kComputeStorage, use::kHostRead);
    });
    std::memcpy(got.data(), buffer.mapped.data(), sizeof got);
    EXPECT_THAT(got, testing::ElementsAre(-5, 1.5, 1, 0.25, -0x1p40));
}

TEST_F(ConstantsTest, AValueThatBreaksABlockIsRefused) {
    const Program program(vk, {shader("a.vert", "", "gl_Position = vec4(0);"),
                               shaderFile("spec_sized_push_array.frag")});
    EXPECT_TRUE(createPipeline(vk, {program, {{"TAPS", 2}}}));
    EXPECT_THAT(
        errorOf([&] { createPipeline(vk, {program, {{"TAPS", 4}}}); }),
        HasSubstr("TAPS = 4: 'weights' would end at byte 16 and overlap 'gain' at byte 12"));
    EXPECT_THAT(errorOf([&] { createPipeline(vk, {program, {{"TAPS", 0}}}); }),
                HasSubstr("would have 0 elements"));

    const Shader inBuffer = shader("b.comp", R"(layout(constant_id = 0) const int N = 1;
        struct Row { vec4 cells[N]; }; layout(binding = 0) buffer B { Row rows[]; };)");
    EXPECT_THAT(errorOf([&] { reflect(inBuffer.spirv(), {{0, 2}}); }), HasSubstr("would overlap"));
    const Shader divided =
        shader("c.comp", "layout(constant_id = 0) const int N = 1; shared float cells[8 / N];");
    EXPECT_THAT(errorOf([&] { reflect(divided.spirv(), {{0, 0}}); }), HasSubstr("by zero"));
}

TEST_F(ConstantsTest, ALastArrayMayGrowIfTheLayoutHasRoom) {
    const Shader last = shader("a.comp", R"(layout(constant_id = 0) const int N = 1;
        layout(push_constant) uniform P { float cells[N]; };)");
    EXPECT_THAT(errorOf([&] { createPipeline(vk, {Program(vk, {last}), {{"N", 4}}}); }),
                HasSubstr("would end at byte 16"));
    EXPECT_TRUE(createPipeline(vk, {Program(vk, {last}, {}, {{"N", 8}}), {{"N", 4}}}));
    EXPECT_THAT(errorOf([&] { Program(vk, {last}, {}, {{"N", 100000}}); }),
                HasSubstr("uniform buffer"));
}

TEST_F(ConstantsTest, AWorkgroupPastTheDeviceIsRefused) {
    const Program program(vk,
                          {shader("a.comp", R"(layout(local_size_x_id = 0, local_size_y_id = 1) in;
        layout(constant_id = 2) const int CELLS = 1; shared vec4 cells[CELLS];)",
                                  "cells[0] = vec4(0);")});
    const auto problem = [&](const Constants& constants) {
        return errorOf([&] { createPipeline(vk, {program, constants}); });
    };
    EXPECT_TRUE(createPipeline(vk, {program, {{0, 16}, {1, 8}}}));
    EXPECT_THAT(problem({{0, 128}, {1, 128}}), HasSubstr("would be 128x128x1"));
    EXPECT_THAT(problem({{0, 0}}), HasSubstr("would be 0x1x1"));
    EXPECT_THAT(problem({{"CELLS", 1 << 20}}), HasSubstr("would share 16777216 bytes"));
}

} // namespace
