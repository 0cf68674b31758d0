#include "exit_status.hpp"

#include "../base/error.hpp"
#include "../base/platform.hpp"
#include "../gpu/vk.hpp"
#include "flags.hpp"

namespace vkmini {
namespace {

const char* adviceFor(vk::Result result) {
    switch (result) {
    case vk::Result::eErrorOutOfHostMemory:
    case vk::Result::eErrorOutOfDeviceMemory:
        return "out of memory; ask for a smaller size, or close other programs";
    case vk::Result::eErrorDeviceLost:
        return "the device was lost; run again with --validate, or choose another --device";
    case vk::Result::eErrorUnknown:
        return "the driver gave no reason; if --validate finds nothing, choose another --device";
    case vk::Result::eErrorSurfaceLostKHR:
        return "the window's surface was lost; run again, or use --headless";
    default: return "run again with --validate, or choose another --device";
    }
}

int reportFailure(int status, const char* message, const char* advice = nullptr) {
    (void)std::fflush(stdout);
    (void)std::fprintf(stderr, "error: %s%s%s\n", message, advice != nullptr ? ": " : "",
                       advice != nullptr ? advice : "");
    return status;
}

int statusOrFinished(const std::function<int()>& body) {
    try {
        return body();
    } catch (const Finished&) {
        return 0;
    }
}

} // namespace

int exitStatusOf(const std::function<int()>& body) noexcept {
    platform::prepareProcess();
    try {
        const int status = statusOrFinished(body);
        requireNoValidationErrors(); // after the body, so that leaks found at teardown count
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error("cannot write to standard output");
        return status;
    } catch (const UsageError& error) {
        return reportFailure(2, error.what());
    } catch (const vk::SystemError& error) {
        return reportFailure(1, error.what(),
                             adviceFor(static_cast<vk::Result>(error.code().value())));
    } catch (const std::bad_alloc&) {
        return reportFailure(1, adviceFor(vk::Result::eErrorOutOfHostMemory));
    } catch (const std::exception& error) {
        return reportFailure(1, error.what());
    }
}

} // namespace vkmini
