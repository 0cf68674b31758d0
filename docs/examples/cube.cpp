// A textured cube. Every offset, binding and range comes from cube.hpp.
#include "vkmini.hpp"

#include "cube.hpp" // written from cube.vert and cube.frag, when this is built

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace {

namespace cube = shaders::cube;

/// From a GLM value to a member. It compiles only if they have the same size.
template <class Member, class Value> void set(Member& member, const Value& value) {
    static_assert(sizeof member == sizeof value);
    std::memcpy(&member, &value, sizeof value);
}

std::vector<cube::Vertex> cubeVertices() {
    std::vector<cube::Vertex> vertices;
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes(face < 3 ? 1.0F : -1.0F);
        const glm::vec3 out = axes[face % 3], across = glm::abs(axes[(face + 1) % 3]);
        for (const glm::vec2 uv : {glm::vec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
            cube::Vertex& vertex = vertices.emplace_back();
            set(vertex.position,
                out + (uv.x * 2 - 1) * across + (uv.y * 2 - 1) * cross(out, across));
            set(vertex.normal, out);
            set(vertex.uv, uv);
        }
    }
    return vertices;
}

void spin(vkmini::App& app) {
    // [cube]
    const auto [vertex, fragment] =
        app.start({256, 256}, vkmini::Module("cube.vert", cube::vertex::kSpirv),
                  vkmini::Module("cube.frag", cube::fragment::kSpirv));
    const vkmini::Program program(app.vk, {vertex, fragment});
    vkmini::RenderOptions options = app.renderOptions();
    options.cull = vk::CullModeFlagBits::eBack;
    const auto pipeline = createPipeline(
        app.vk, {program, {}, options, {cube::kVertexBindings, cube::kVertexAttributes}});

    cube::Scene scene{};
    set(scene.camera, glm::scale(glm::mat4(1), {1, -1, 1}) * // Vulkan's y points down
                          glm::perspectiveRH_ZO(0.7F, 1.0F, 0.1F, 20.0F) *
                          glm::translate(glm::mat4(1), {0, 0, -5.5F}));
    set(scene.toLight, glm::normalize(glm::vec3(-1, 2, 3)));
    scene.ambient = 0.25F;
    using Usage = vk::BufferUsageFlagBits;
    const auto uniforms =
        createBuffer(app.vk, sizeof scene, Usage::eUniformBuffer, vkmini::Memory::Upload);
    uniforms.write(0, scene);

    vkmini::Image checker(32, 32, vkmini::kCheckerLight);
    fillBoxes(checker, vkmini::checkerBoxes({0, 0, 32, 32}), {60, 90, 200, 255});
    const vkmini::GpuImage texture = createTexture(app.vk, checker);
    const vk::UniqueSampler sampler = createSampler(app.vk, vk::Filter::eNearest);
    const vkmini::DescriptorSet descriptors = createDescriptorSet(
        app.vk, program,
        {bindBuffer(cube::Scene::kBinding, vk::DescriptorType::eUniformBuffer, uniforms),
         bindTexture(cube::paint::kBinding, texture, *sampler)},
        cube::Scene::kSet);
    // [/cube]

    const std::vector<cube::Vertex> vertices = cubeVertices();
    const vkmini::ByteView bytes = vkmini::bytesOf<cube::Vertex>(vertices);
    const auto mesh =
        createBuffer(app.vk, bytes.size(), Usage::eVertexBuffer, vkmini::Memory::Upload);
    mesh.writeBytes(0, bytes);

    app.run({[&](const vkmini::Frame& frame) {
        cube::Push push{};
        set(push.place, glm::rotate(glm::mat4(1), 0.9F + frame.seconds, glm::vec3(2, 3, 0)));
        set(push.tint, glm::vec3(1.0F, 0.9F, 0.7F));
        frame.beginRendering();
        frame.cmd.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline);
        program.bind(frame.cmd, descriptors.set, cube::Scene::kSet);
        push.record(vkCmdPushConstants, frame.cmd, program.layout());
        frame.cmd.bindVertexBuffers(cube::kVertexBindings[0].binding, *mesh.buffer, {0});
        frame.cmd.draw(static_cast<std::uint32_t>(vertices.size()), 1, 0, 0);
        frame.cmd.endRendering();
    }});
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "cube", "A textured cube from a generated header", spin);
}
