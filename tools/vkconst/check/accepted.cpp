#include "check/accepted.hpp"

#include "base/text.hpp"

#include <nlohmann/json.hpp>

namespace vkconst {
namespace {

using nlohmann::json;

constexpr int kAcceptedFormat = 1;

vkmini::Path pictureBeside(vkmini::Path file) {
    return file.replace_extension(".png");
}

json outputJson(const AcceptedOutput& output) {
    if (!output.tile) return {{"numbers", output.lines}};
    const Tile& tile = *output.tile;
    json result{{"tile", fmt::format("{}x{}+{}+{}", tile.width, tile.height, tile.x, tile.y)},
                {"channels", json::array()}};
    for (const auto& [low, high, knee] : tile.scales)
        result["channels"].push_back(fmt::format("{} {} {}", low, high, knee));
    if (tile.nans > 0) result["nans"] = tile.nans;
    return result;
}

template <class T>
std::vector<T> numbersIn(std::string text, std::size_t count, std::string_view separators) {
    std::ranges::replace_if(text, [&](char c) { return separators.contains(c); }, ' ');
    std::vector<T> numbers;
    for (const std::string_view word : vkmini::split(text, ' ')) {
        if (const std::optional<T> number = vkmini::parseNumber<T>(word))
            numbers.push_back(*number);
    }
    if (numbers.size() != count)
        throw vkmini::Error("'{}' is not {} numbers", vkmini::printable(text), count);
    return numbers;
}

AcceptedOutput outputIn(const json& stored) {
    if (!stored.contains("tile")) return {{}, stored.at("numbers")};
    const auto box = numbersIn<std::uint16_t>(stored.at("tile"), 4, "x+");
    Tile tile{box[2], box[3], box[0], box[1], {}, stored.value("nans", std::uint64_t{0})};
    for (const json& channel : stored.at("channels")) {
        const auto scale = numbersIn<double>(channel, 3, "");
        if (!std::isfinite(scale[0] + scale[1] + scale[2]) || scale[1] <= scale[0])
            throw vkmini::Error("a channel's range is empty");
        tile.scales.push_back({scale[0], scale[1], scale[2]});
    }
    return {tile, {}};
}

Accepted acceptedIn(const json& stored, const vkmini::Path& pictureFile) {
    Accepted accepted{stored.at("source"), {}, {}, {}};
    for (const auto& [variant, sets] : stored.at("variants").get<json::object_t>()) {
        for (const auto& [inputs, outputs] : sets.get<json::object_t>()) {
            Accepted::Outputs& own = accepted.variants[variant][inputs];
            for (const auto& [label, output] : outputs.get<json::object_t>()) {
                const std::optional<Tile>& tile = (own[label] = outputIn(output)).tile;
                if (!tile) continue;
                if (accepted.picture.pixels.empty())
                    accepted.picture = vkmini::loadImage(pictureFile);
                if (tile->x + tile->width > accepted.picture.width ||
                    tile->y + tile->height > accepted.picture.height)
                    throw vkmini::Error("its picture is too small");
            }
        }
    }
    for (const auto& [gpu, figures] : stored.at("figures").get<json::object_t>())
        accepted.figures[gpu] = {figures.at("version"), figures.at("variants")};
    return accepted;
}

/// Without it, a file that has lost a part could pass.
std::string checksumOf(json stored, const vkmini::Image& picture) {
    stored.erase("checksum");
    const std::uint64_t ofText =
        vkmini::hashBytes(stored.dump(-1, ' ', true, json::error_handler_t::replace));
    return fmt::format("{:016x}",
                       vkmini::hashBytes(vkmini::bytesOf<vkmini::Pixel>(picture.pixels), ofText));
}

} // namespace

Accepted loadAccepted(const vkmini::Path& file) {
    const vkmini::Bytes text = vkmini::readFile(file, 1024 * vkmini::kMiB);
    int format = kAcceptedFormat;
    try {
        const json stored = json::parse(text);
        format = stored.at("format");
        if (format == kAcceptedFormat) {
            Accepted accepted = acceptedIn(stored, pictureBeside(file));
            if (stored.at("checksum") != checksumOf(stored, accepted.picture))
                throw vkmini::Error("it or its picture has been edited");
            return accepted;
        }
    } catch (const std::exception& error) { // ours, or the parser's
        throw vkmini::Error("{} is damaged: {}; restore it, or accept again", file.string(),
                            error.what());
    }
    throw NewerFormat("{} has format {}, and this vkconst reads {}; use a newer one", file.string(),
                      format, kAcceptedFormat);
}

void saveAccepted(const vkmini::Path& file, const Accepted& accepted) {
    json stored{
        {"format", kAcceptedFormat}, {"source", accepted.source}, {"figures", json::object()}};
    for (const auto& [variant, sets] : accepted.variants) {
        for (const auto& [inputs, outputs] : sets) {
            json& own = stored["variants"][variant][inputs] = json::object();
            for (const auto& [label, output] : outputs) own[label] = outputJson(output);
        }
    }
    for (const auto& [gpu, figures] : accepted.figures)
        stored["figures"][gpu] = {{"version", figures.version}, {"variants", figures.variants}};
    stored["checksum"] = checksumOf(stored, accepted.picture);
    create_directories(file.parent_path());
    if (accepted.picture.pixels.empty()) {
        vkmini::removeOutput(pictureBeside(file));
    } else {
        saveImage(pictureBeside(file), accepted.picture);
    }
    vkmini::writeFile(file, stored.dump(1, ' ', true, json::error_handler_t::replace) + '\n');
}

void removeAccepted(const vkmini::Path& file) {
    vkmini::removeOutput(pictureBeside(file));
    vkmini::removeOutput(file);
}

} // namespace vkconst
