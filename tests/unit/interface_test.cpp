#include "support.hpp"

namespace {

struct Camera {
    glm::vec3 eye;
    float exposure;
};
VKMINI_MEMBERS(Camera, eye, exposure);

struct Body {
    glm::vec3 at;
};
VKMINI_MEMBERS(Body, at);

struct PaddedBody {
    alignas(16) glm::vec3 at;
};
VKMINI_MEMBERS(PaddedBody, at);

using InterfaceTest = OnDevice;
const auto kFits = HasSubstr("nothing was thrown");

TEST_F(InterfaceTest, AStructIsCheckedAgainstABlock) {
    const auto complaint = [&](const std::string& members, const char* name = "camera") {
        const Program program(
            vk, {shader("a.comp", "layout(binding = 0) uniform Camera {" + members + "} camera;")});
        return errorOf([&] { program.requireBlock<Camera>(name); });
    };
    EXPECT_THAT(complaint("vec3 eye; float exposure;"), kFits);
    EXPECT_THAT(complaint("vec3 eye; float exposure;", "Camera"), kFits);
    EXPECT_THAT(complaint("float exposure; vec3 eye;"), HasSubstr("exposure"));
    EXPECT_THAT(complaint("vec3 eye; int exposure;"), HasSubstr("exposure"));
    EXPECT_THAT(complaint("vec3 eye; float exposure; float more;"), HasSubstr("more"));
    EXPECT_THAT(complaint("vec3 eye; float exposure;", "lens"), HasSubstr("lens"));
}

TEST_F(InterfaceTest, AnElementIsCheckedWithItsStride) {
    const Program program(vk, {shader("a.comp", "struct Body { vec3 at; };\n"
                                                "layout(binding = 0) buffer All { Body b[]; };")});
    EXPECT_THAT(errorOf([&] { program.requireElement<PaddedBody>("All"); }), kFits);
    EXPECT_THAT(errorOf([&] { program.requireElement<Body>("All"); }), HasSubstr("16"));
}

TEST_F(InterfaceTest, SetLayoutsAreDerivedAndSetsMustFillThem) {
    const std::string shared = "layout(set = 1, binding = 3) uniform U { vec4 v; };";
    const Program program(
        vk, {shader("a.vert", shared, "gl_Position = v;"),
             shader("a.frag", shared + "layout(location = 0) out vec4 ink;", "ink = v;")});
    EXPECT_EQ(program.setLayouts().size(), 2);
    EXPECT_TRUE(createPipeline(vk, {program}));

    using Type = vk::DescriptorType;
    const Buffer buffer =
        createBuffer(vk, 16, vk::BufferUsageFlagBits::eUniformBuffer, Memory::Upload);
    const auto complaint = [&](const std::vector<Binding>& bindings) {
        return errorOf([&] { createDescriptorSet(vk, program, bindings, 1); });
    };
    EXPECT_THAT(complaint({bindBuffer(3, Type::eUniformBuffer, buffer)}), kFits);
    EXPECT_THAT(complaint({}), HasSubstr("binding 3"));
    EXPECT_THAT(complaint({bindBuffer(3, Type::eStorageBuffer, buffer)}), HasSubstr("binding 3"));
}

TEST_F(InterfaceTest, VertexBuffersMustFeedTheShaderAndArePartOfTheKey) {
    const Program program(
        vk, {shader("a.vert", "layout(location = 1) in vec4 at;", "gl_Position = at;"),
             shader("a.frag", "")});
    const std::array<VkVertexInputBindingDescription, 1> buffers{{{0, 16, {}}}};
    const auto with = [&](VkFormat format) {
        const std::array<VkVertexInputAttributeDescription, 1> attributes{{{1, 0, format, 0}}};
        return PipelineDescriptor{program, {}, {}, {buffers, attributes}};
    };
    EXPECT_THAT(errorOf([&] { createPipeline(vk, {program}); }), HasSubstr("location 1"));
    EXPECT_TRUE(createPipeline(vk, with(VK_FORMAT_R32G32B32A32_SFLOAT)));
    EXPECT_NE(with(VK_FORMAT_R32G32B32A32_SFLOAT).key(), with(VK_FORMAT_R8G8B8A8_UNORM).key());
}

} // namespace
