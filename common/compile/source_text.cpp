#include "source_text.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <algorithm>
#include <array>

namespace vkmini {
namespace {

// Line ends, and what comes along unseen with code pasted off a web page.
constexpr auto kReplacements = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\u00a0", " "}, // no-break space
    {"\u200b", ""},  // zero-width space, non-joiner and joiner
    {"\u200c", ""},
    {"\u200d", ""},
    {"\u2060", ""}, // word joiner
    {"\ufeff", ""}, // byte-order mark
});

/// In Shift JIS, GBK and Big5 a character's second byte can be that of a backslash. At the end of a
/// comment, every GLSL compiler then takes the next line for more of the comment.
void requireNoSwallowedLine(std::string_view text, const Path& path) {
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        const std::string_view line = lines[i];
        if (!line.contains("//") || !line.ends_with('\\') ||
            static_cast<unsigned char>(line[line.size() - 2]) < 0x80)
            continue;
        const std::size_t code = lines[i + 1].find_first_not_of(" \t");
        if (code == std::string_view::npos || lines[i + 1].substr(code).starts_with("//")) continue;
        throw Error("{}:{}: the comment's last byte reads as a backslash, which would swallow the "
                    "next line; save the file as UTF-8, or end the comment with a space",
                    path.string(), i + 1);
    }
}

} // namespace

std::string glslText(ByteView bytes, const Path& path) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") || bytes.contains('\0'))
        throw Error("{} is UTF-16 or binary; save it as UTF-8 text", path.string());
    std::string text;
    text.reserve(bytes.size() + 1);
    while (!bytes.empty()) {
        const auto found = std::ranges::find_if(kReplacements, [&](const auto& replacement) {
            return bytes.starts_with(replacement.first);
        });
        text += found != kReplacements.end() ? found->second : bytes.substr(0, 1);
        bytes.remove_prefix(found != kReplacements.end() ? found->first.size() : 1);
    }
    requireNoSwallowedLine(text, path);
    return text + '\n';
}

} // namespace vkmini
