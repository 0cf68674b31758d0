// Which global variables an entry point's code reaches. Part of reflect().
#pragma once

#include "annotations.hpp"

#include <set>

namespace vkmini::reader {

/// Before SPIR-V 1.4 an entry point lists only its inputs and outputs, so the code has to tell.
class CallGraph {
public:
    /// `isGlobal` says whether an id is a variable worth tracking.
    template <class IsGlobal> void read(const Instruction& op, const IsGlobal& isGlobal) {
        const auto use = [&](std::uint32_t id) {
            if (isGlobal(id)) functions_[current_].globals.insert(id);
        };
        switch (op.opcode) {
        case spv::OpFunction: current_ = op[1]; break;
        case spv::OpFunctionEnd: functions_[std::exchange(current_, 0)].complete = true; break;
        case spv::OpFunctionCall:
            called_.push_back(op[2]);
            functions_[current_].callees.insert(op[2]);
            for (const std::uint32_t argument : op.from(3)) use(argument);
            break;
        case spv::OpCopyMemory: use(op[1]); [[fallthrough]];
        case spv::OpStore: use(op[0]); break;
        case spv::OpLoad:
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
        case spv::OpPtrAccessChain:
        case spv::OpImageTexelPointer:
        case spv::OpArrayLength:
        case spv::OpCopyObject: use(op[2]); break;
        default: break;
        }
    }

    void requireWhole() const {
        if (current_ != 0) throw Error("damaged SPIR-V: the module is cut short");
        for (const std::uint32_t function : called_) wholeFunction(function);
    }

    std::set<std::uint32_t> globalsReachedFrom(std::uint32_t entry) {
        constexpr std::size_t kMaxSteps = 1 << 22; // entry points can all share one long chain
        std::set<std::uint32_t> globals;
        std::set<std::uint32_t> seen{entry};
        for (std::vector<std::uint32_t> pending{entry}; !pending.empty();) {
            const Function& function = wholeFunction(pending.back());
            pending.pop_back();
            steps_ += 1 + function.globals.size() + function.callees.size();
            if (steps_ > kMaxSteps)
                throw Error("its entry points reach past the limit of {} calls and uses",
                            kMaxSteps);
            globals.insert(function.globals.begin(), function.globals.end());
            for (const std::uint32_t callee : function.callees) {
                if (seen.insert(callee).second) pending.push_back(callee);
            }
        }
        return globals;
    }

private:
    struct Function {
        std::set<std::uint32_t> callees;
        std::set<std::uint32_t> globals;
        bool complete = false;
    };

    const Function& wholeFunction(std::uint32_t id) const {
        const Function* function = functions_.find(id);
        if (function != nullptr && function->complete) return *function;
        throw Error("damaged SPIR-V: function {} is missing; is the module cut short?", id);
    }

    IdMap<Function> functions_;
    std::vector<std::uint32_t> called_;
    std::uint32_t current_ = 0;
    std::size_t steps_ = 0;
};

} // namespace vkmini::reader
