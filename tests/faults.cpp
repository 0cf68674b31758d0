// Preloaded into a chapter, this hands its dispatcher functions that misbehave.
// VKMINI_FAULT is "NAME FIRST LAST RESULT": calls FIRST to LAST of the function NAME, counted from
// 1, return RESULT. NAME may be "creation", for all that create, or a name from lies() below.
#include <vulkan/vulkan.h>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

namespace {

struct Fault {
    std::string name;
    int first = 0;
    int last = 0;
    int result = 0;
    std::atomic<int> calls = 0;

    Fault() {
        const char* text = std::getenv("VKMINI_FAULT");
        std::istringstream(text != nullptr ? text : "") >> name >> first >> last >> result;
    }
};

bool strikes(std::string_view name) {
    static Fault fault;
    if (name != fault.name) return false;
    const int call = ++fault.calls;
    if (call < fault.first || call > fault.last) return false;
    (void)std::fprintf(stderr, "injected: %s %d\n", fault.name.c_str(), fault.result);
    return true;
}

VkResult injectedResult() {
    return static_cast<VkResult>(Fault().result);
}

/// One instance for each function. `Replacement` gets the real function and the arguments.
template <class Pointer, class Replacement> struct Hook;
template <class Result, class... Args, class Replacement>
struct Hook<Result (*)(Args...), Replacement> {
    static inline std::atomic<Result (*)(Args...)> real;
    static Result call(Args... args) { return Replacement{}(real.load(), args...); }
};

template <class Pointer, class Replacement>
PFN_vkVoidFunction hook(PFN_vkVoidFunction real, Replacement /*type*/) {
    Hook<Pointer, Replacement>::real = reinterpret_cast<Pointer>(real);
    return reinterpret_cast<PFN_vkVoidFunction>(&Hook<Pointer, Replacement>::call);
}

#define REPLACE(function, ...)                                                                     \
    if (name == #function) return hook<PFN_##function>(real, __VA_ARGS__)
// The call does nothing, and fails.
#define REFUSE(function, fault)                                                                    \
    REPLACE(function, [](auto call, auto... args) {                                                \
        return strikes(fault) ? injectedResult() : call(args...);                                  \
    })
// The call has its effect, and reports something else.
#define MISREPORT(function)                                                                        \
    REPLACE(function, [](auto call, auto... args) {                                                \
        const VkResult result = call(args...);                                                     \
        return strikes(#function) ? injectedResult() : result;                                     \
    })

PFN_vkVoidFunction failures(std::string_view name, PFN_vkVoidFunction real) {
    REFUSE(vkCreateInstance, "creation");
    REFUSE(vkCreateDebugUtilsMessengerEXT, "creation");
    REFUSE(vkCreateDevice, "creation");
    REFUSE(vkCreateCommandPool, "creation");
    REFUSE(vkAllocateCommandBuffers, "creation");
    REFUSE(vkCreateFence, "creation");
    REFUSE(vkCreateSemaphore, "creation");
    REFUSE(vkCreateBuffer, "creation");
    REFUSE(vkCreateImage, "creation");
    REFUSE(vkCreateImageView, "creation");
    REFUSE(vkCreateSampler, "creation");
    REFUSE(vkAllocateMemory, "creation");
    REFUSE(vkMapMemory, "creation");
    REFUSE(vkCreateShaderModule, "creation");
    REFUSE(vkCreateDescriptorSetLayout, "creation");
    REFUSE(vkCreateDescriptorPool, "creation");
    REFUSE(vkAllocateDescriptorSets, "creation");
    REFUSE(vkCreatePipelineLayout, "creation");
    REFUSE(vkCreateComputePipelines, "creation");
    REFUSE(vkCreateQueryPool, "creation");
    REFUSE(vkCreateSwapchainKHR, "creation");
    REFUSE(vkQueueSubmit2, "vkQueueSubmit2");
    MISREPORT(vkQueuePresentKHR);
    MISREPORT(vkWaitForFences);
    REPLACE(vkAcquireNextImageKHR, [](auto call, auto... args) {
        if (!strikes("vkAcquireNextImageKHR")) return call(args...);
        if (injectedResult() != VK_SUBOPTIMAL_KHR) return injectedResult();
        const VkResult result = call(args...);
        return result == VK_SUCCESS ? VK_SUBOPTIMAL_KHR : result;
    });
    return real;
}

std::atomic<int> submissions = 0;

/// For what no picture on lavapipe can show. "trace" prints some calls. "stuck-workers" holds
/// compiles on other threads until RESULT submissions have been made.
PFN_vkVoidFunction watched(std::string_view name, PFN_vkVoidFunction real) {
    REPLACE(vkQueueSubmit, [](auto call, auto... args) {
        ++submissions;
        submissions.notify_all();
        return strikes("vkQueueSubmit") ? injectedResult() : call(args...);
    });
    REPLACE(vkCreateGraphicsPipelines, [](auto call, auto device, auto cache, auto... rest) {
        if (gettid() != getpid() && strikes("stuck-workers")) {
            for (int made = submissions; made < Fault().result; made = submissions)
                submissions.wait(made);
        }
        if (strikes("trace")) {
            (void)std::fprintf(stderr, "pipeline %s a cache\n",
                               cache != VK_NULL_HANDLE ? "with" : "without");
            (void)std::rename("saved-meanwhile",
                              "cache"); // as if another process had got there first
        }
        return strikes("creation") ? injectedResult() : call(device, cache, rest...);
    });
    REPLACE(vkMergePipelineCaches, [](auto call, auto... args) {
        if (strikes("trace")) (void)std::fputs("caches merged\n", stderr);
        return call(args...);
    });
    REPLACE(vkCmdBindDescriptorSets, [](auto call, auto cmd, auto point, auto layout, auto first,
                                        auto count, auto sets, auto offsetCount, auto offsets) {
        if (offsetCount > 0 && strikes("trace"))
            (void)std::fprintf(stderr, "offset %u\n", offsets[0]);
        call(cmd, point, layout, first, count, sets, offsetCount, offsets);
    });
    return failures(name, real);
}

PFN_vkVoidFunction lies(std::string_view name, PFN_vkVoidFunction real) {
    REPLACE(vkCreatePipelineCache, [](auto call, auto device, auto info, auto... rest) {
        const bool refused =
            strikes("creation") || (info->initialDataSize > 0 && strikes("cache-refused"));
        return refused ? injectedResult() : call(device, info, rest...);
    });
    REPLACE(vkGetPipelineCacheData,
            [](auto call, auto device, auto cache, std::size_t* size, void* data) {
                if (data == nullptr || !strikes("cache-incomplete"))
                    return call(device, cache, size, data);
                *size = 0;
                return VK_INCOMPLETE;
            });
    REPLACE(vkGetPhysicalDeviceProperties, [](auto call, auto device, auto properties) {
        call(device, properties);
        if (strikes("old-device")) properties->apiVersion = VK_API_VERSION_1_2;
    });
    REPLACE(vkGetPhysicalDeviceQueueFamilyProperties,
            [](auto call, auto device, auto count, auto families) {
                call(device, count, families);
                if (families == nullptr || !strikes("no-queue")) return;
                for (std::uint32_t i = 0; i < *count; ++i)
                    families[i].queueFlags = VK_QUEUE_TRANSFER_BIT;
            });
    REPLACE(vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
            [](auto call, auto device, auto surface, auto can) {
                const VkResult result = call(device, surface, can);
                if (strikes("no-area"))
                    can->currentExtent = can->minImageExtent = can->maxImageExtent = {0, 0};
                return strikes("surface-lost") ? injectedResult() : result;
            });
    REPLACE(vkGetPhysicalDeviceSurfaceFormatsKHR,
            [](auto call, auto device, auto surface, auto count, auto formats) {
                const VkResult result = call(device, surface, count, formats);
                if (formats != nullptr && strikes("srgb-only")) {
                    std::fill_n(formats, *count,
                                VkSurfaceFormatKHR{VK_FORMAT_B8G8R8A8_SRGB,
                                                   VK_COLOR_SPACE_SRGB_NONLINEAR_KHR});
                }
                return result;
            });
    return watched(name, real);
}

PFN_vkVoidFunction replaced(std::string_view name, PFN_vkVoidFunction real) {
    if (real == nullptr) return nullptr;
    REPLACE(vkGetDeviceProcAddr, [](auto call, auto device, const char* wanted) {
        return replaced(wanted, call(device, wanted));
    });
    return lies(name, real);
}

} // namespace

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* pName) {
    static const auto real =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(RTLD_NEXT, "vkGetInstanceProcAddr"));
    return replaced(pName, real(instance, pName));
}
