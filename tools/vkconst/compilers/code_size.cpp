#include "compilers/code_size.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace vkconst {

using vkmini::Statistic;

bool countsInstructions(const Statistic& statistic) {
    return statistic.name == "Instructions" || statistic.name == "Instruction Count";
}

const Statistic* sizeAmong(const std::vector<Statistic>& statistics) {
    auto found = std::ranges::find_if(statistics, countsInstructions);
    if (found == statistics.end()) {
        found = std::ranges::find_if(statistics, [](const Statistic& statistic) {
            const std::string name = vkmini::lowercase(statistic.name);
            return name == "binary size" || name == "code size";
        });
    }
    return found != statistics.end() ? &*found : nullptr;
}

} // namespace vkconst
