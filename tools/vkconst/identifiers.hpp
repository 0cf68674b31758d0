#pragma once

#include <map>
#include <string>

namespace vkconst {

/// Turns any text into C++ identifiers that are no keywords or macros, and differ in one scope.
class Scope {
public:
    std::string declare(std::string_view wanted, std::string_view ifEmpty);

private:
    std::map<std::string, unsigned> taken_; // with the last suffix tried
};

} // namespace vkconst
