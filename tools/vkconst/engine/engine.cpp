#include "engine/engine.hpp"

#include "base/text.hpp"
#include "compilers/study.hpp"
#include "edit/freeze.hpp"

#include <future>

namespace vkconst {
namespace {

void openToRun(vkmini::Vk& vk, const Subject& subject) {
    vk.needs.required.insert(vk.needs.required.end(), {"robustBufferAccess", "robustImageAccess"});
    if (subject.plan.goal == Goal::Tune) vk.needs.optional.emplace_back("pipelineRobustness");
    vk.shaderPrintf = std::ranges::any_of(subject.builds[0], vkmini::usesPrintf, &Module::spirv);
    try {
        if (!vk.instance) vk.createInstance();
        vk.pickPhysicalDevice();
        vk.createDevice();
    } catch (const vkmini::Error& error) {
        if (subject.obstacles.empty()) throw;
        std::vector<std::string> all = subject.obstacles;
        all.emplace_back(error.what());
        throw subject.cannotRunFor(all);
    }
}

void openToCompile(vkmini::Vk& vk, const std::string& amdFamily, Ledger& ledger) {
    vk.needs.optional.emplace_back("dualSrcBlend");
    if (amdFamily.empty()) {
        if (!openCompiler(vk))
            ledger.note("only the SPIR-V is measured: no device reports on its code, and " +
                        vkmini::noCompilerAdvice());
        return;
    }
    const Step opening{fmt::format("Mesa cannot compile for '{}'; try polaris10, vega10 or navi21",
                                   vkmini::printable(amdFamily))};
    if (!ledger.during(opening, [&] { return openAmdCompiler(vk, amdFamily); }))
        throw vkmini::Error("{}", vkmini::noCompilerAdvice());
}

void freezeStage(const Plan& plan, Ledger& ledger) {
    const Module module(plan.builds[0][0].name, plan.builds[0][0].spirv);
    const vkmini::ConstantBits values = Combinations(module.reflection, plan).bits(0);
    std::optional<Frozen> frozen;
    const std::string failure =
        ledger.attemptPart("optimizing", [&] { frozen = freeze(module, values, true); });
    if (!frozen) {
        frozen = freeze(module, values, false); // it throws, unless the optimizer was to blame
        frozen->note = "the values are baked in, but SPIRV-Tools could not optimize it: " + failure;
    }
    if (!frozen->note.empty()) ledger.note(frozen->note);
    ledger.summary.frozen = vkmini::bytesOf<std::uint32_t>(frozen->spirv);
}

/// With these needs. What an earlier plan needed stays on, so that the device is seldom opened
/// again.
vkmini::Vk& open(std::optional<vkmini::Vk>& device, const Subject& subject,
                 const vkmini::Needs& needs, Ledger& ledger) {
    const Plan& plan = subject.plan;
    std::vector<vkmini::Need> earlier;
    if (device && device->device && device->deviceChoice == plan.device &&
        device->validate == plan.validates) {
        const auto isOn = [&](const vkmini::Need& need) { return device->has(need); };
        if (std::ranges::all_of(needs.required, isOn)) return *device;
        earlier = device->needs.optional;
        earlier.insert(earlier.end(), device->needs.required.begin(), device->needs.required.end());
    }
    // A driver's cache would hide the time of a compile, and does not keep its statistics.
    if (!device && (plan.goal == Goal::Sweep || plan.goal == Goal::Cost))
        vkmini::turnOffDriverCache();
    vkmini::Vk& vk = device && !device->device && !plan.validates ? *device : device.emplace();
    vk.deviceChoice = plan.device;
    vk.validate = plan.validates;
    vk.needs = {needs.required, earlier};
    if (plan.goal == Goal::Cost) {
        openToCompile(vk, plan.amdFamily, ledger);
    } else {
        openToRun(vk, subject);
    }
    return vk;
}

/// A check opens the device that it would take for any shader, and skips what that one lacks.
void requireOffered(const vkmini::Vk& vk, const Subject& subject) {
    const vkmini::DeviceOffer offer(vk.phys);
    for (const vkmini::Need& need : subject.needs.required) {
        if (!vk.has(need) && !offer.find(need))
            throw Unsupported("{} lacks {}", vk.deviceName(), need.text());
    }
}

} // namespace

void carryOut(const Plan& plan, std::optional<vkmini::Vk>& device, Ledger& ledger) {
    if (plan.goal == Goal::Freeze) return freezeStage(plan, ledger);
    // The drivers load while the shaders are looked through. Validation is set up for the shaders,
    // and the other goals change the environment first.
    std::future<void> loading;
    if (!device && !plan.validates && (plan.goal == Goal::Render || plan.goal == Goal::Tune))
        loading = std::async(std::launch::async, [&vk = device.emplace()] { vk.createInstance(); });
    const Subject subject(plan);
    if (loading.valid()) loading.wait(); // if it failed, opening the device says why
    if (ledger.untriedAmong(subject.chosen).empty() && plan.goal != Goal::Tune)
        ledger.requireAnyOk(); // all that was planned has crashed

    if (plan.goal == Goal::Check) requireOffered(open(device, subject, {}, ledger), subject);
    const vkmini::Vk& vk = open(device, subject, subject.needs, ledger);
    if (vk.device) {
        ledger.summary.device = vk.deviceName();
        ledger.summary.driver = vk.driverName();
        ledger.summary.isCpu = vk.isCpu();
    }
    ledger.summary.planned = subject.chosen.size();
    ledger.publish();

    const std::map goals{std::pair(Goal::Render, &render),
                         {Goal::Sweep, &sweep},
                         {Goal::Tune, &tune},
                         {Goal::Check, &observe},
                         {Goal::Cost, &study}};
    try {
        goals.at(plan.goal)(vk, subject, ledger);
    } catch (const Refusal& refusal) {
        ledger.summary.refusal = refusal.what();
    }
    vkmini::requireNoValidationErrors();
}

} // namespace vkconst
