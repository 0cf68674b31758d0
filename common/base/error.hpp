#pragma once

#if !defined(VKMINI_COMPILED) && !defined(FMT_HEADER_ONLY)
#define FMT_HEADER_ONLY // the one-line build links no libfmt
#endif
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <utility>

namespace vkmini {

/// A failure whose message names the cause and the fix. Exit status 1.
struct Error : std::runtime_error {
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A command line that would be wrong on any machine. Exit status 2.
struct UsageError : Error {
    using Error::Error;
};

} // namespace vkmini
