// Choosing and opening the device.
#include "vk.hpp"

#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../base/text.hpp"

#include <algorithm>

namespace vkmini {
namespace {

struct Candidate {
    vk::PhysicalDevice device;
    vk::PhysicalDeviceProperties properties;
    std::uint32_t queueFamily = 0;
    std::string_view flaw = {}; ///< empty if the device is usable
};

Candidate examine(vk::PhysicalDevice device, vk::SurfaceKHR surface) {
    Candidate candidate{device, device.getProperties()};
    if (candidate.properties.apiVersion < VK_API_VERSION_1_3) {
        candidate.flaw = "it lacks Vulkan 1.3";
        return candidate;
    }
    const vk::QueueFlags needed = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
    for (const vk::QueueFamilyProperties& family : device.getQueueFamilyProperties()) {
        if ((family.queueFlags & needed) == needed &&
            (!surface || device.getSurfaceSupportKHR(candidate.queueFamily, surface) == VK_TRUE)) {
            return candidate;
        }
        ++candidate.queueFamily;
    }
    candidate.flaw = surface ? "it has no queue that draws, computes and presents to this display"
                             : "it has no queue that draws and computes";
    return candidate;
}

std::vector<Candidate> examineAll(vk::Instance instance, vk::SurfaceKHR surface) {
    std::vector<vk::PhysicalDevice> devices;
    try {
        devices = instance.enumeratePhysicalDevices();
    } catch (const vk::InitializationFailedError&) {
        devices.clear(); // how the loader says that its drivers found no hardware
    }
    if (devices.empty()) {
        throw Error(
            "no Vulkan driver found a device; {}",
            driverAdvice("install your GPU's driver, or mesa-vulkan-drivers to draw on the CPU"));
    }
    std::vector<Candidate> candidates;
    for (const vk::PhysicalDevice device : devices) candidates.push_back(examine(device, surface));
    return candidates;
}

vk::PhysicalDeviceDriverProperties driverOf(vk::PhysicalDevice device) {
    return device
        .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>()
        .get<vk::PhysicalDeviceDriverProperties>();
}

int preference(const Candidate& candidate) {
    switch (candidate.properties.deviceType) {
    case vk::PhysicalDeviceType::eDiscreteGpu: return 3;
    case vk::PhysicalDeviceType::eIntegratedGpu: return 2;
    case vk::PhysicalDeviceType::eVirtualGpu: return 1;
    default: return 0;
    }
}

bool isChosen(const std::string& choice, std::size_t index, std::size_t count,
              const Candidate& candidate) {
    if (const auto number = parseNumber<std::size_t>(choice);
        number && (*number < count || choice.size() < 3)) {
        return *number == index; // a longer number, such as 4090, is part of a name
    }
    const std::string name = lowercase(candidate.properties.deviceName.data());
    return name.contains(lowercase(choice) == "lavapipe" ? "llvmpipe" : lowercase(choice));
}

/// Such as "shaderInt8, which a.frag needs"; empty if the device has all that is required.
std::string lackedBy(const Candidate& candidate, const Needs& needs) {
    if (needs.required.empty()) return {};
    const DeviceOffer offer(candidate.device);
    std::vector<std::string> items;
    for (const Need& need : needs.required) {
        if (offer.find(need)) continue;
        items.push_back(need.text() +
                        (need.neededBy.empty() ? "" : ", which " + need.neededBy + " needs"));
    }
    return fmt::format("{}", fmt::join(items, ", and "));
}

std::string whoHas(const std::vector<Candidate>& candidates, const Needs& needs) {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (candidates[i].flaw.empty() && lackedBy(candidates[i], needs).empty()) {
            return fmt::format("{} has it: give --device {}",
                               candidates[i].properties.deviceName.data(), i);
        }
    }
    const std::string hidden = driverAdvice("");
    return "no device here has it" +
           (hidden.empty() ? ", though a newer driver may" : "; " + hidden);
}

/// Set by turnOffDriverCache, until a device has been warned about.
bool countsOnColdDriver = false;

bool mayHideCompiles(vk::PhysicalDevice device) {
    const vk::PhysicalDeviceDriverProperties driver = driverOf(device);
    const bool isMesa = std::string_view(driver.driverInfo.data()).contains("Mesa");
    const bool isWindows = platform::kListSeparator == ';';
    const bool obeys =
        isMesa || (driver.driverID == vk::DriverId::eNvidiaProprietary && !isWindows);
    return !obeys && driver.driverID != vk::DriverId::eGoogleSwiftshader; // which keeps nothing
}

} // namespace

std::string Vk::describeDevices(vk::SurfaceKHR surface) const {
    std::vector<std::string> lines;
    for (const Candidate& candidate : examineAll(*instance, surface)) {
        const std::uint32_t version = candidate.properties.apiVersion;
        lines.push_back(fmt::format("{}: {} ({}, Vulkan {}.{}){}{}", lines.size(),
                                    candidate.properties.deviceName.data(),
                                    vk::to_string(candidate.properties.deviceType),
                                    VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                                    candidate.flaw.empty() ? "" : ", unusable: ", candidate.flaw));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

void Vk::pickPhysicalDevice(vk::SurfaceKHR surface) {
    const std::vector<Candidate> candidates = examineAll(*instance, surface);
    const auto rank = [&](const Candidate& candidate) {
        return std::pair(lackedBy(candidate, needs).empty(), preference(candidate));
    };
    const Candidate* best = nullptr;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const Candidate& candidate = candidates[i];
        if (!candidate.flaw.empty() || !isChosen(deviceChoice, i, candidates.size(), candidate))
            continue;
        if (best == nullptr || rank(candidate) > rank(*best)) best = &candidate;
    }
    if (best == nullptr && !deviceChoice.empty()) {
        const std::string hidden = driverAdvice("");
        throw Error("no usable device matches '{}'; {}give --device one of these:\n{}",
                    deviceChoice, hidden.empty() ? "" : hidden + ", or ", describeDevices(surface));
    }
    if (best == nullptr) {
        throw Error("no device is usable; {}:\n{}",
                    driverAdvice("update the driver, or install mesa-vulkan-drivers"),
                    describeDevices(surface));
    }
    if (const std::string lacked = lackedBy(*best, needs); !lacked.empty()) {
        throw Error("{} lacks {}; {}", best->properties.deviceName.data(), lacked,
                    whoHas(candidates, needs));
    }
    phys = best->device;
    properties = best->properties;
    queueFamily = best->queueFamily;
}

std::string Vk::driverName() const {
    return fmt::format("driver {}", driverOf(phys).driverInfo.data());
}

bool Vk::isLavapipe() const {
    return driverOf(phys).driverID == vk::DriverId::eMesaLlvmpipe;
}

bool Vk::has(const Need& need) const {
    return std::ranges::any_of(need.anyOf,
                               [&](const std::string& name) { return enabled.contains(name); });
}

void Vk::createDevice(const std::vector<const char*>& extensions, void* moreFeatures) {
    const DeviceOffer offer(phys);
    Names wanted = offer.properties();
    wanted.insert(extensions.begin(), extensions.end());
    for (const std::vector<Need>& list : {usualFeatures(), needs.required, needs.optional}) {
        for (const Need& need : list) {
            if (const std::optional<std::string> name = offer.find(need)) wanted.insert(*name);
        }
    }
    const DeviceRequest request(wanted, moreFeatures);
    enabled = request.names();

    const float priority = 1.0F;
    const vk::DeviceQueueCreateInfo queueInfo({}, queueFamily, 1, &priority);
    vk::DeviceCreateInfo info({}, queueInfo, {}, request.extensions());
    device = phys.createDeviceUnique(info.setPNext(request.features()));
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*device);
    queue = device->getQueue(queueFamily, 0);
    pool = device->createCommandPoolUnique(
        {vk::CommandPoolCreateFlagBits::eResetCommandBuffer, queueFamily});
    if (countsOnColdDriver && mayHideCompiles(phys)) {
        countsOnColdDriver = false;
        fmt::print(stderr,
                   "note: the disk cache of {}'s driver cannot be turned off from here, so after "
                   "the first run it may hide compiles\n",
                   deviceName());
    }
}

void turnOffDriverCache() {
    platform::setVariable("MESA_SHADER_CACHE_DISABLE", "true");
    platform::setVariable("__GL_SHADER_DISK_CACHE", "0");
    countsOnColdDriver = true;
}

vk::UniqueShaderModule Vk::shader(std::string source, shaderc_shader_kind kind,
                                  const std::string& name) const {
    return shader(compile({.name = name,
                           .origin = {name},
                           .source = std::move(source),
                           .stage = stageOfShadercKind(kind)}));
}

vk::UniqueShaderModule Vk::shader(const Spirv& spirv) const {
    return device->createShaderModuleUnique({{}, spirv});
}

vk::UniqueCommandBuffer Vk::commandBuffer() const {
    return std::move(
        device->allocateCommandBuffersUnique({*pool, vk::CommandBufferLevel::ePrimary, 1}).front());
}

void Vk::submitAndWait(const Record& record) const {
    submitAndWait(record, *commandBuffer(), *device->createFenceUnique({}));
}

void Vk::submitAndWait(const Record& record, vk::CommandBuffer cmd, vk::Fence fence) const {
    cmd.reset(); // an exception may have left it recording
    cmd.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(cmd);
    cmd.end();
    submitAndWait(std::span(&cmd, 1), fence);
}

void Vk::submitAndWait(std::span<const vk::CommandBuffer> buffers, vk::Fence fence) const {
    // With printf on, validation layer 1.4.341 may still hold the last batch after the fence, and
    // crashes at the next submit if its command buffers were freed. So an empty batch comes last.
    const std::array batches{vk::SubmitInfo().setCommandBuffers(buffers), vk::SubmitInfo()};
    queue.submit({validate && shaderPrintf ? 2U : 1U, batches.data()}, fence);
    try {
        (void)device->waitForFences(fence, VK_TRUE, UINT64_MAX);
    } catch (const vk::SystemError&) {
        finishWork(); // the caller is about to destroy what the commands use
        throw;
    }
    device->resetFences(fence);
}

void Vk::finishWork() const noexcept {
    if (queue) (void)VULKAN_HPP_DEFAULT_DISPATCHER.vkQueueWaitIdle(static_cast<VkQueue>(queue));
}

} // namespace vkmini
