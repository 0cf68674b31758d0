#include "engine/outputs.hpp"

#include "engine/number_picture.hpp"

namespace vkconst {
namespace {

vkmini::Image scaledTo(vkmini::Image source, std::uint32_t width, std::uint32_t height) {
    if (source.width == width && source.height == height) return source;
    vkmini::Image result(width, height);
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x)
            result.at(x, y) = source.at(x * source.width / width, y * source.height / height);
    }
    return result;
}

bool reachesPastWhite(const Resource& resource, vkmini::ByteView bytes) {
    bool reaches = false;
    const double white = resource.shape().format.white();
    for (const Field& field : fieldsOf(resource.layout, bytes.size())) {
        field.forEach([&](std::uint64_t offset, std::uint64_t, std::size_t) {
            const double value = numberAt(bytes, offset, field.type());
            reaches = reaches || value < 0 || value > white;
        });
    }
    return reaches && !resource.shape().format.isPacked();
}

} // namespace

vkmini::Image pictureOf(const Job& job, const Judge& judge, const Variant& variant) {
    const Plan& plan = job.subject().plan;
    const Resource* shown = job.inputs().shown();
    if (shown == nullptr) return {plan.width, plan.height, {0, 0, 0, 255}};
    const vkmini::ByteView bytes = judge.contentsOf(*shown).bytes;
    if (shown->image) return scaledTo(shown->shape().pictureOf(bytes), plan.width, plan.height);
    const std::uint32_t columns = variant.invocations[1] > 1 ? variant.invocations[0] : 0;
    return pictureOfNumbers(shown->layout, bytes, columns, plan.width, plan.height);
}

void saveOutputs(const Job& job, const Judge& judge, Ledger& ledger) {
    for (const auto& [name, file] : job.subject().plan.given.saved) {
        const auto [resource, view] = job.inputs().called(name, "--save")[0];
        const vkmini::ByteView bytes = judge.contentsOf(*resource).bytes;
        if (!resource->image || !vkmini::isImageName(file)) {
            saveData(file, resource->destination(*view), bytes);
            continue;
        }
        saveImage(file, resource->shape().pictureOf(bytes));
        if (reachesPastWhite(*resource, bytes))
            ledger.note(
                fmt::format("{} is clipped to black and white; a .npy file holds all of '{}'", file,
                            resource->label));
    }
}

} // namespace vkconst
