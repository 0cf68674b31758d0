// Describes a C++ struct in the terms of a shader's block, so that the two can be compared.
#pragma once

#include "member.hpp"

#include <glm/glm.hpp>

#include <array>
#include <cstddef>
#include <span>

/// Lists a struct's members, leaving out padding. Write it after the struct, in its namespace:
///     VKMINI_MEMBERS(Light, color, radius);
#define VKMINI_MEMBERS(Host, ...)                                                                  \
    [[maybe_unused]] inline ::vkmini::Member describeStruct(const Host*) {                         \
        return {.kind = ::vkmini::Member::Kind::Struct,                                            \
                .structName = #Host,                                                               \
                .members = {VKMINI_RESCAN(VKMINI_EACH(Host, __VA_ARGS__))}};                       \
    }                                                                                              \
    static_assert(std::is_standard_layout_v<Host> && std::is_trivially_copyable_v<Host>)

// A macro cannot call itself, but each rescan lets this one take one more member: 64 in all.
#define VKMINI_EACH(Host, first, ...)                                                              \
    ::vkmini::describeMember<decltype(Host::first)>(#first, offsetof(Host, first)),                \
        __VA_OPT__(VKMINI_EACH_AGAIN VKMINI_PARENTHESES(Host, __VA_ARGS__))
#define VKMINI_EACH_AGAIN() VKMINI_EACH
#define VKMINI_PARENTHESES ()
#define VKMINI_RESCAN(...)                                                                         \
    VKMINI_RESCAN16(VKMINI_RESCAN16(VKMINI_RESCAN16(VKMINI_RESCAN16(__VA_ARGS__))))
#define VKMINI_RESCAN16(...)                                                                       \
    VKMINI_RESCAN4(VKMINI_RESCAN4(VKMINI_RESCAN4(VKMINI_RESCAN4(__VA_ARGS__))))
#define VKMINI_RESCAN4(...)                                                                        \
    VKMINI_RESCAN1(VKMINI_RESCAN1(VKMINI_RESCAN1(VKMINI_RESCAN1(__VA_ARGS__))))
#define VKMINI_RESCAN1(...) __VA_ARGS__

namespace vkmini {

/// A float16_t, as glm::packHalf1x16 gives it.
struct Half {
    std::uint16_t bits = 0;
};

template <class T> Member describeMember(std::string name, std::size_t offset) {
    using Plain = std::remove_cv_t<T>;
    Member member;
    if constexpr (requires { describeStruct(static_cast<const Plain*>(nullptr)); }) {
        member = describeStruct(static_cast<const Plain*>(nullptr));
    } else if constexpr (requires { typename Plain::col_type; }) { // a GLM matrix
        member = describeMember<typename Plain::col_type>({}, 0);
        member.columns = Plain::length();
        member.matrixStride = sizeof(typename Plain::col_type);
    } else if constexpr (requires { Plain::length(); }) { // a GLM vector
        member = describeMember<typename Plain::value_type>({}, 0);
        member.rows = Plain::length();
    } else if constexpr (requires(Plain& array) { std::span(array); }) { // a C array or std::array
        using Span = decltype(std::span(std::declval<Plain&>()));
        member = describeMember<typename Span::value_type>({}, 0);
        member.array.insert(member.array.begin(),
                            {Span::extent, sizeof(typename Span::value_type)});
    } else if constexpr (std::is_enum_v<Plain>) {
        member = describeMember<std::underlying_type_t<Plain>>({}, 0);
    } else {
        constexpr bool isReal = std::floating_point<Plain> || std::same_as<Plain, Half>;
        static_assert(isReal || std::integral<Plain>, "list this struct with VKMINI_MEMBERS");
        using enum Scalar::Kind;
        member.scalar = {isReal                      ? Float
                         : std::same_as<Plain, bool> ? Bool
                         : std::is_signed_v<Plain>   ? Int
                                                     : Uint,
                         sizeof(Plain) * 8};
    }
    member.name = std::move(name);
    member.offset = static_cast<std::uint32_t>(offset);
    member.size = sizeof(Plain);
    return member;
}

/// Throws unless `host`, laid over the push constants from byte 0, gives every member of every
/// block its bytes. Members pair up by name; in a stripped module, by offset.
void requireStructMatches(const Member& host, std::span<const Block* const> blocks);

/// The same for the stages' views of one uniform or storage block. An array at its end whose length
/// is open is left out, unless `host` has it.
void requireBufferMatches(const Member& host, std::span<const Block* const> blocks);

/// Throws unless an array of `host` matches the array at the end of the block.
void requireElementMatches(Member host, const Block& block);

} // namespace vkmini
