// Running a reader's shader, for render, sweep and tune alike.
#pragma once

#include "gpu/pipeline.hpp"
#include "run/inputs.hpp"

#include <mutex>

namespace vkconst {

/// A module with its layout and descriptors. Variants that need the same one share it.
struct Bound {
    vkmini::Program program;
    std::vector<vkmini::DescriptorSet> sets;
    vkmini::Bytes push;
    vkmini::Buffer extra; ///< for a push block past the limit
};

/// One combination of constants, compiled.
struct Variant {
    std::size_t index = 0;
    std::shared_ptr<const Bound> bound;
    std::shared_ptr<const vk::UniquePipeline> pipeline;
    Extent invocations = {};
    Extent groups = {};
    double compileMs = 0;
};

/// Opens the device by calling `open`. If that fails, it adds the subject's other obstacles.
void openDeviceFor(const Subject& subject, const std::function<void()>& open);

class Job {
public:
    /// `size` is that of the target, and of images that no file gives.
    Job(const vkmini::Vk& vk, Subject subject, vk::Extent2D size);

    const Subject& subject() const { return subject_; }
    const Inputs& inputs() const { return inputs_; }

    /// From any thread. Throws the reason if the device cannot run this combination.
    /// Without `robust`, a kernel's accesses go unchecked. That needs pipelineRobustness.
    Variant compile(std::size_t index, bool robust = true);
    /// The same for a changed module that takes one more buffer, at freeBindingOf() the entry.
    /// If `alike` is given, the result shares its pipeline.
    Variant compileChanged(std::size_t index, const vkmini::Spirv& spirv,
                           const vkmini::Binding& extra, const vkmini::Constants& constants,
                           const Variant* alike = nullptr);
    const vkmini::Spirv& spirv() const { return spirv_; }

    /// Only the reader's shader: what a timer should see.
    void record(vk::CommandBuffer cmd, const Variant& variant) const;
    /// Restores what a run both reads and writes, so that every timed run does the same work.
    void prepareRepeat(vk::CommandBuffer cmd) const;
    /// Runs it once from the first inputs, within the time limit, and then the commands `after`.
    void run(const Variant& variant, const vkmini::Record& after = {}) const;
    /// Throws if the driver would cut this combination's loops short. It overwrites the results.
    void requireWholeLoops(std::size_t index);

    /// What the last run wrote, at the job's size.
    vkmini::Image picture(const Variant& variant) const;
    vkmini::Bytes read(const Resource& resource) const { return resource.read(vk_); }
    /// Writes the files of --save.
    void save() const;
    /// Prints what was made up or left at zero.
    void printNotes() const;

private:
    std::shared_ptr<const Bound> bind(const vkmini::EntryPoint& entry,
                                      const vkmini::Constants& constants, vkmini::Spirv spirv,
                                      const vkmini::Binding* extra);
    vkmini::EntryPoint checkedEntry(std::size_t index) const;
    Variant build(std::size_t index, const vkmini::EntryPoint& entry,
                  std::shared_ptr<const Bound> bound, const vkmini::Constants& constants,
                  bool robust, const Variant* alike = nullptr) const;

    const vkmini::Vk& vk_;
    Subject subject_;
    vk::Extent2D size_;
    Inputs inputs_;
    vkmini::Spirv spirv_;
    vk::UniqueCommandBuffer cmd_;
    vk::UniqueFence done_;
    std::mutex mutex_;
    std::map<std::vector<std::uint32_t>, std::shared_ptr<const Bound>> bound_;
    std::optional<std::vector<std::string>> pushNotes_;
};

} // namespace vkconst
