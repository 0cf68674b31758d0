// How a fault is asked for, and how a Vulkan function is replaced.
#pragma once

#include <vulkan/vulkan.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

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

inline bool strikes(std::string_view name) {
    static Fault fault;
    if (name != fault.name) return false;
    const int call = ++fault.calls;
    if (call < fault.first || call > fault.last) return false;
    (void)std::fprintf(stderr, "injected: %s %d\n", fault.name.c_str(), fault.result);
    return true;
}

inline VkResult injectedResult() {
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

/// Makes the device lack what VKMINI_HIDE names. See hiding.cpp.
PFN_vkVoidFunction withFeaturesHidden(std::string_view name, PFN_vkVoidFunction real);
