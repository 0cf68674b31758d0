#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vkmini {

/// Keeps empty parts, so "1,,2" has three.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string lowercase(std::string text);

/// For a terminal: bytes outside printable ASCII become \xNN.
std::string printable(std::string_view text);

/// The whole of `text` as a decimal number, whatever the locale.
template <class T> std::optional<T> parseNumber(std::string_view text) {
    T value{};
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc{} || end != last) return std::nullopt;
    return value;
}

} // namespace vkmini
