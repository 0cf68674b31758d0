#include "identifiers.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace vkconst {
namespace {

// Keywords, names that the header itself uses, and macros of the compiler and common headers.
constexpr std::string_view kReserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue"
    " contract_assert co_await co_return co_yield decltype default delete do double dynamic_cast"
    " else enum explicit export extern false float for friend goto if inline int long mutable"
    " namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename typeof union "
    "unsigned"
    " using virtual void volatile wchar_t while xor xor_eq"
    " std offsetof assert errno stdin stdout stderr linux unix i386 near far NULL EOF NAN INFINITY"
    " NDEBUG TRUE FALSE BUFSIZ RAND_MAX M_PI M_E ";

bool isReserved(const std::string& name) {
    if (kReserved.contains(' ' + name + ' ')) return true;
    const auto startsWith = [&](std::string_view prefix) { return name.starts_with(prefix); };
    const bool isLimit =
        name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH");
    return std::ranges::any_of(std::array{"VK_", "VKAPI_", "VULKAN_", "Vk"}, startsWith) ||
           (isLimit && std::ranges::any_of(std::array{"INT", "UINT", "SIZE_", "PTRDIFF_", "WCHAR_",
                                                      "WINT_", "SIG_", "FLT_", "DBL_"},
                                           startsWith));
}

} // namespace

std::string Scope::declare(std::string_view wanted, std::string_view ifEmpty) {
    // Leading and doubled underscores belong to the implementation.
    std::string name;
    for (const char c : wanted) {
        if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
            name += c;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) name.pop_back();
    if (name.empty()) name = ifEmpty;
    if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) name = 'n' + name;
    const std::string stem = name + '_';
    if (isReserved(name)) name = name.starts_with("VULKAN_") ? 'n' + name : stem;

    unsigned& suffix = taken_[stem + '#'];
    while (!taken_.emplace(name, 0).second) name = stem + std::to_string(++suffix + 1);
    return name;
}

} // namespace vkconst
