// CLI11 behind plain functions, because its header would add seconds to every chapter's build.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace vkmini {

/// Thrown when a flag such as --help has done all there is to do. Exit status 0.
struct Finished : std::exception {};

/// Each call ties a flag to a variable, whose present value is the default.
/// A name without dashes is a positional argument, and must be given.
class Flags {
public:
    Flags(const std::string& program, const std::string& about);
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;
    ~Flags();

    void example(const std::string& command);

    void toggle(const std::string& name, bool& value, const std::string& help);
    /// Like --help: does its work, whatever else is missing, and throws Finished.
    void action(const std::string& name, const std::string& help,
                const std::function<void()>& work);
    void number(const std::string& name, int& value, int min, int max, const std::string& help);
    void number(const std::string& name, float& value, float min, float max,
                const std::string& help);
    /// As many numbers as `values` has, with commas between them.
    void numbers(const std::string& name, std::span<int> values, int min, int max,
                 const std::string& help);
    void numbers(const std::string& name, std::span<float> values, float min, float max,
                 const std::string& help);
    void choice(const std::string& name, std::string& value,
                const std::vector<std::string>& choices, const std::string& help);
    void text(const std::string& name, std::string& value, const std::string& shape,
              const std::string& help);
    /// A positional argument that may be left out.
    void optionalText(const std::string& name, std::string& value, const std::string& help);
    /// A flag that may be repeated, or a positional argument that takes all that is left.
    void texts(const std::string& name, std::vector<std::string>& values, const std::string& shape,
               const std::string& help);

    /// Takes `min` to `max` words. `read` throws UsageError for words that it cannot use.
    using Read = std::function<void(const std::vector<std::string>& words)>;
    void custom(const std::string& name, int min, int max, const std::string& shape,
                const std::string& help, const Read& read);

    struct Usage {
        std::string name;  ///< the long one, if it has two
        std::string shape; ///< as the help shows it
        bool takesWord = false;
        bool needsWord = false;
        bool repeats = false;
    };
    /// How a flag such as "-o" or "--size" is used; nothing if there is no such flag.
    std::optional<Usage> usageOf(const std::string& name) const;

    /// `arguments` are without the program's name. Throws UsageError or Finished.
    void parse(std::span<const std::string> arguments);

private:
    std::unique_ptr<CLI::App> parser_;
};

} // namespace vkmini
