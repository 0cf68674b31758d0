// What the command and the engine's process say to each other. Both are the same program, so the
// format has no version.
#pragma once

#include "engine/ledger.hpp"
#include "plan/plan.hpp"
#include "process/system.hpp"

namespace vkconst {

struct Order {
    Plan plan;
    Result earlier;
};

struct Message {
    enum class Kind {
        Begun,
        Ended,
        Tried,
        Drew,
        Summarized,
        Finished,
        DeviceLost,
        Failed,
        Misused,
        NotSupported,
        VulkanFailed
    };

    Kind kind = Kind::Finished;
    std::int64_t number = 0; ///< of a step or a variant, or a VkResult
    std::string text = {};   ///< of an error
    std::optional<Step> step = {};
    std::optional<Trial> trial = {};
    std::optional<Summary> summary = {};
    vkmini::Image picture = {};
};

/// Nothing happens if the other side is gone.
void send(system::Handle pipe, const Plan& plan, const Result& earlier);
void send(system::Handle pipe, const Message& message);

/// Each waits. Empty if the other side is gone.
std::optional<Order> receiveOrder(system::Handle pipe);
std::optional<Message> receiveMessage(system::Handle pipe);

} // namespace vkconst
