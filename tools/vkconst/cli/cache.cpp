#include "app/flags.hpp"
#include "base/error.hpp"
#include "cli/commands.hpp"
#include "gpu/cache_file.hpp"
#include "gpu/vk.hpp"

namespace vkconst {

namespace {

/// The bytes of vkGetPipelineCacheData, as most programs save them.
int judgePlainData(vkmini::Vk& vk, vkmini::ByteView data,
                   const VkPipelineCacheHeaderVersionOne& header) {
    fmt::print(
        "device:     {:04x}:{:04x}\ncache UUID: {:02x}\ndata:       {} bytes, with no checksum to "
        "show that they are whole\n",
        header.vendorID, header.deviceID, fmt::join(header.pipelineCacheUUID, ""), data.size());
    vk.createInstance();
    vk.pickPhysicalDevice();
    const bool fits = headerMatches(header, vkmini::cacheIdentityOf(vk.phys));
    fmt::print("{} would {}\n", vk.deviceName(),
               fits ? "load it" : "not load it: made by another device or driver");
    return fits ? 0 : 1;
}

} // namespace

int cacheCommand(const Arguments& arguments) {
    std::string path;
    vkmini::Vk vk;
    vkmini::Flags flags(
        "vkconst cache",
        "Says whose a pipeline cache file is. Exits 0 if this device would load it and 1 if not.");
    flags.text("FILE", path, "FILE",
               "A .vkcache file, or the plain bytes of vkGetPipelineCacheData");
    flags.text("--device", vk.deviceChoice, "NAME|INDEX",
               "The device to judge for (default: the best GPU)");
    flags.example("vkconst cache ~/.cache/vkmini/10de-2684-4-64bit.vkcache");
    flags.parse(arguments);

    const vkmini::Bytes file = vkmini::readFile(path, vkmini::kMaxCacheFileBytes);
    if (const auto header = vkmini::driverHeaderOf(file)) return judgePlainData(vk, file, *header);
    vkmini::CacheContents contents;
    try {
        contents = vkmini::decodeCacheFile(file);
    } catch (const vkmini::Error& error) {
        throw vkmini::Error("{} is neither a driver's cache data nor a whole vkmini cache file: {}",
                            path, error.what());
    }
    const vkmini::CacheIdentity& writer = contents.identity;
    fmt::print("device:     {:04x}:{:04x}\ndriver:     {}, version {:#x}\nprogram:    {}-bit\n"
               "cache UUID: {:02x}\ndata:       {} bytes\n",
               writer.vendorId, writer.deviceId,
               vk::to_string(static_cast<vk::DriverId>(writer.driverId)), writer.driverVersion,
               writer.pointerBits, fmt::join(writer.pipelineCacheUuid, ""), contents.data.size());

    vk.createInstance();
    vk.pickPhysicalDevice();
    try {
        requireCacheFits(contents, vkmini::cacheIdentityOf(vk.phys));
    } catch (const vkmini::Error& error) {
        fmt::print("{} would not load it: {}\n", vk.deviceName(), error.what());
        return 1;
    }
    fmt::print("{} would load it\n", vk.deviceName());
    return 0;
}

} // namespace vkconst
