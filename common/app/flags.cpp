#include "flags.hpp"

#include "../base/error.hpp"
#include "../base/text.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace vkmini {
namespace {

template <class T>
void addNumbers(Flags& flags, const std::string& name, std::span<T> values, T min, T max,
                const std::string& help) {
    const char* kind = std::is_integral_v<T> ? "whole number" : "number";
    const std::string expected = values.size() == 1
                                     ? fmt::format("a {} from {} to {}", kind, min, max)
                                     : fmt::format("{} {}s from {} to {}, with commas between",
                                                   values.size(), kind, min, max);
    const std::string shape = fmt::format("{}", fmt::join(std::vector(values.size(), 'N'), ","));
    flags.custom(name, 1, 1, shape, fmt::format("{} (default {})", help, fmt::join(values, ",")),
                 [=](const std::vector<std::string>& words) {
                     const std::vector<std::string_view> parts = split(words[0], ',');
                     for (std::size_t i = 0; i < parts.size(); ++i) {
                         const std::optional<T> number = parseNumber<T>(parts[i]);
                         const bool inRange =
                             number && *number >= min && *number <= max; // false for NaN too
                         if (parts.size() != values.size() || !inRange) {
                             throw UsageError("{} takes {}, not '{}'", name, expected, words[0]);
                         }
                         values[i] = *number;
                     }
                 });
}

} // namespace

Flags::Flags(const std::string& program, const std::string& about)
    : parser_(std::make_unique<CLI::App>(about, program)) {
    parser_->allow_windows_style_options(false); // or /folder/file would be a flag
}

Flags::~Flags() = default;

void Flags::example(const std::string& command) {
    parser_->footer("Example:\n  " + command);
}

void Flags::toggle(const std::string& name, bool& value, const std::string& help) {
    parser_->add_flag_callback(name, [&value] { value = true; }, help);
}

void Flags::action(const std::string& name, const std::string& help,
                   const std::function<void()>& work) {
    const auto workAndStop = [work] {
        work();
        throw Finished();
    };
    parser_->add_flag_callback(name, workAndStop, help)->trigger_on_parse();
}

void Flags::number(const std::string& name, int& value, int min, int max, const std::string& help) {
    addNumbers(*this, name, std::span(&value, 1), min, max, help);
}

void Flags::number(const std::string& name, float& value, float min, float max,
                   const std::string& help) {
    addNumbers(*this, name, std::span(&value, 1), min, max, help);
}

void Flags::numbers(const std::string& name, std::span<int> values, int min, int max,
                    const std::string& help) {
    addNumbers(*this, name, values, min, max, help);
}

void Flags::numbers(const std::string& name, std::span<float> values, float min, float max,
                    const std::string& help) {
    addNumbers(*this, name, values, min, max, help);
}

void Flags::choice(const std::string& name, std::string& value,
                   const std::vector<std::string>& choices, const std::string& help) {
    const std::string list = fmt::format("{}", fmt::join(choices, ", "));
    const std::string usual = value.empty() ? "" : fmt::format(" (default {})", value);
    custom(name, 1, 1, "NAME", fmt::format("{}: {}{}", help, list, usual),
           [=, &value](const std::vector<std::string>& words) {
               if (std::ranges::find(choices, words[0]) == choices.end()) {
                   throw UsageError("{} takes one of {}; not '{}'", name, list, words[0]);
               }
               value = words[0];
           });
}

void Flags::text(const std::string& name, std::string& value, const std::string& shape,
                 const std::string& help) {
    custom(name, 1, 1, shape, help, [name, shape, &value](const std::vector<std::string>& words) {
        if (words[0].empty()) throw UsageError("{} takes {}, not an empty word", name, shape);
        value = words[0];
    });
}

void Flags::optionalText(const std::string& name, std::string& value, const std::string& help) {
    parser_->add_option(name, value, help);
}

void Flags::texts(const std::string& name, std::vector<std::string>& values,
                  const std::string& shape, const std::string& help) {
    const bool positional = !name.starts_with('-');
    parser_->add_option(name, values, help)
        ->type_name(shape)
        ->required(positional)
        ->allow_extra_args(positional);
}

void Flags::custom(const std::string& name, int min, int max, const std::string& shape,
                   const std::string& help, const Read& read) {
    const CLI::callback_t callback = [read](const CLI::results_t& words) {
        read(words);
        return true;
    };
    parser_->add_option(name, callback, help)
        ->expected(min, max)
        ->option_text(shape)
        ->required(!name.starts_with('-'));
}

std::optional<Flags::Usage> Flags::usageOf(const std::string& name) const {
    const CLI::Option* option = parser_->get_option_no_throw(name);
    if (option == nullptr) return std::nullopt;
    const std::string& text = option->get_option_text();
    return Usage{.name = option->get_name(),
                 .shape = text.empty() ? option->get_type_name() : text,
                 .takesWord = option->get_items_expected_max() > 0,
                 .needsWord = option->get_items_expected_min() > 0,
                 .repeats = option->get_items_expected_max() > 1};
}

void Flags::parse(std::span<const std::string> arguments) {
    try {
        parser_->parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", parser_->help());
        throw Finished();
    } catch (const CLI::ParseError& error) {
        throw UsageError("{}; --help lists the flags", error.what());
    }
}

} // namespace vkmini
