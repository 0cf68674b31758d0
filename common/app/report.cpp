#include "report.hpp"

#include <nlohmann/json.hpp>

namespace vkmini {

void saveReport(const Path& path, const Report& report) {
    nlohmann::json json = nlohmann::json::object();
    for (const auto& entry : report) {
        std::visit([&](const auto& value) { json[entry.first] = value; }, entry.second);
    }
    writeFile(path, json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

} // namespace vkmini
