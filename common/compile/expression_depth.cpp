#include "expression_depth.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

namespace vkmini {

namespace {

/// What has been read inside one pair of brackets.
struct Bracket {
    bool isList = false; ///< whether its commas part items, and are not operators
    std::size_t item = 0;
    std::size_t deepestItem = 0;
    std::size_t commas = 0;

    std::size_t depth(bool asList) const {
        return std::max(item, deepestItem) + (asList ? 0 : commas);
    }
};

bool isWordCharacter(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool isOperator(char c) {
    return std::string_view("+-*/%&|^<>=?").contains(c);
}

/// A word, a run of operator signs, a directive's line, or one character. Not for empty text.
std::string_view takeToken(std::string_view& text) {
    const auto runOf = [&](bool (*belongs)(char)) {
        return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
    };
    const std::size_t length = text[0] == '#' ? text.find('\n')
                               : isOperator(text[0])
                                   ? runOf(isOperator)
                                   : std::max<std::size_t>(runOf(isWordCharacter), 1);
    const std::string_view token = text.substr(0, length);
    text.remove_prefix(token.size());
    return token;
}

bool canBeCalled(std::string_view token) {
    for (const char* keyword : {"do", "else", "for", "if", "return", "switch", "while"}) {
        if (token == keyword) return false;
    }
    return token == "]" || isWordCharacter(token[0]);
}

} // namespace

std::size_t deepestExpression(std::string_view glsl) {
    std::vector<Bracket> open(1);
    std::size_t deepest = 0;
    for (std::string_view previous = ";"; !glsl.empty();) {
        const std::string_view token = takeToken(glsl);
        const auto first = static_cast<unsigned char>(token[0]);
        if (std::isspace(first) != 0 || first == '#') continue;

        Bracket& inside = open.back();
        const bool isSwizzle = previous == "." && std::isalpha(first) != 0;
        if (isOperator(token[0]) || isSwizzle || first == '[') ++inside.item;

        if (first == ',') {
            inside = {inside.isList, 0, inside.depth(true), inside.commas + 1};
        } else if (first == ';') {
            deepest = std::max(deepest, inside.depth(false));
            inside = {inside.isList};
        } else if (first == '(' || first == '[' || first == '{') {
            open.push_back({first == '{' || (first == '(' && canBeCalled(previous))});
        } else if ((first == ')' || first == ']' || first == '}') && open.size() > 1) {
            const std::size_t depth = inside.depth(inside.isList);
            open.pop_back();
            open.back().item = std::max(open.back().item, depth);
            deepest = std::max(deepest, depth);
        }
        previous = token;
    }
    return deepest;
}

} // namespace vkmini
