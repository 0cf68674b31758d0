// Multiplies a.bin by b.bin with the constants that vkconst tune found, and writes product.bin.
#include "vkmini.hpp"

#include "product.hpp" // written from product.comp, when this is built

namespace {

namespace kernel = shaders::product_comp;

void multiply(vkmini::App& app) {
    // [tuned]
    std::array tuned{16, 16, 4, 4, 16};
    app.flags.numbers("--tuned", tuned, 1, 1024,
                      "The workgroup's x and y, COLUMNS, ROWS and DEPTH");
    app.parse();
    const auto [x, y, columns, rows, depth] = tuned;
    const vkmini::Constants constants{
        {0, x}, {1, y}, {"COLUMNS", columns}, {"ROWS", rows}, {"DEPTH", depth}};

    app.vk.open();
    const vkmini::Program program(app.vk, {{app.vk, {"product.comp", kernel::kSpirv}}});
    const auto pipeline = createPipeline(app.vk, {program, constants});
    // [/tuned]

    const vkmini::Bytes left = vkmini::readFile("a.bin", 1024 * vkmini::kMiB);
    const auto bufferIn = [&](vkmini::Memory memory) {
        return createBuffer(app.vk, left.size(), vk::BufferUsageFlagBits::eStorageBuffer, memory);
    };
    const vkmini::Buffer a = bufferIn(vkmini::Memory::Upload), b = bufferIn(vkmini::Memory::Upload);
    const vkmini::Buffer c = bufferIn(vkmini::Memory::Readback);
    a.writeBytes(0, left);
    b.writeBytes(0, vkmini::readFile("b.bin", 1024 * vkmini::kMiB));
    constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
    const vkmini::DescriptorSet descriptors =
        createDescriptorSet(app.vk, program,
                            {bindBuffer(kernel::Left::kBinding, kStorage, a),
                             bindBuffer(kernel::Right::kBinding, kStorage, b),
                             bindBuffer(kernel::Result::kBinding, kStorage, c)});

    const kernel::Push job{
        .side = static_cast<int>(std::sqrt(left.size() / kernel::Left::kArrayStride))};
    app.vk.submitAndWait([&](vk::CommandBuffer cmd) {
        cmd.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
        program.bind(cmd, descriptors.set);
        cmd.pushConstants(program.layout(), vk::ShaderStageFlagBits::eCompute, job.kOffset,
                          job.kSize, &job);
        // [dispatch]
        cmd.dispatch((job.side - 1) / (x * columns) + 1, (job.side - 1) / (y * rows) + 1, 1);
        // [/dispatch]
        memoryBarrier(cmd, vkmini::use::kComputeStorage, vkmini::use::kHostRead);
    });
    vkmini::writeFile("product.bin", vkmini::bytesOf<std::byte>(c.mapped));
}

} // namespace

int main(int argc, char** argv) {
    return vkmini::runChapter(argc, argv, "product", "A matrix product with tuned constants",
                              multiply);
}
