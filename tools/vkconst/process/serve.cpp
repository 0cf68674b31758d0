#include "process/serve.hpp"

#include "engine/engine.hpp"
#include "process/messages.hpp"

#include <thread>

namespace vkconst {
namespace {

class Parent : public Watcher {
public:
    explicit Parent(system::Handle pipe) : pipe_(pipe) {}

    void tell(const Message& message) {
        const std::lock_guard lock(mutex_);
        send(pipe_, message);
    }
    void begin(std::uint64_t number, const Step& step) override {
        tell({.kind = Message::Kind::Begun,
              .number = static_cast<std::int64_t>(number),
              .step = step});
    }
    void end(std::uint64_t number) override {
        tell({Message::Kind::Ended, static_cast<std::int64_t>(number)});
    }
    [[noreturn]] void loseDevice(std::uint64_t number) override {
        tell({Message::Kind::DeviceLost, static_cast<std::int64_t>(number)});
        std::_Exit(1);
    }
    void tried(const Trial& trial) override {
        tell({.kind = Message::Kind::Tried, .trial = trial});
    }
    void drew(std::size_t index, vkmini::Image picture) override {
        tell({.kind = Message::Kind::Drew,
              .number = static_cast<std::int64_t>(index),
              .picture = std::move(picture)});
    }
    void summarized(const Summary& summary) override {
        tell({.kind = Message::Kind::Summarized, .summary = summary});
    }

private:
    system::Handle pipe_;
    std::mutex mutex_;
};

Message outcomeOf(const Plan& plan, vkmini::Vk& vk, Ledger& ledger) {
    using enum Message::Kind;
    try {
        carryOut(plan, vk, ledger);
        ledger.publish();
        return {Finished};
    } catch (const vkmini::UsageError& error) {
        return {Misused, 0, error.what()};
    } catch (const vk::SystemError& error) {
        const std::string text = error.what(); // the call, a colon, and the code's name
        return {VulkanFailed, error.code().value(), text.substr(0, text.rfind(": "))};
    } catch (const std::bad_alloc&) {
        return {VulkanFailed, VK_ERROR_OUT_OF_HOST_MEMORY, "allocating"};
    } catch (const std::exception& error) {
        return {Failed, 0, error.what()};
    }
}

} // namespace

int serve() {
    const system::Pipes pipes = system::pipesToParent();
    std::optional<Order> order = receiveOrder(pipes.in);
    if (!order) return 0;
    // No second order comes, so this returns when the parent is gone. A shader must not outlive it.
    std::thread([pipes] {
        receiveOrder(pipes.in);
        std::_Exit(1);
    }).detach();

    Parent parent(pipes.out);
    Ledger ledger(std::move(order->earlier), parent);
    vkmini::Vk vk; // closed after the outcome is sent, while the parent writes its files
    parent.tell(outcomeOf(order->plan, vk, ledger));
    return 0;
}

} // namespace vkconst
