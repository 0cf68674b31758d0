// Is what a run wrote right, and could it have been wrong? Every command asks this one judge.
#pragma once

#include "engine/comparison.hpp"
#include "engine/job.hpp"

namespace vkconst {

class Judge {
public:
    /// Reads the files that give right answers.
    Judge(const vkmini::Vk& vk, Job& job);

    /// Runs the variant, and reads back all that it may write. If a result is what its buffer
    /// started with, a second run on other contents tells whether it was written.
    void run(const Variant& variant, bool findsUnwritten = true);
    /// Refuses if the shader writes something that cannot be read back.
    void requireAllSeen() const;

    // All that follows is about the last run.

    /// Equal for runs that wrote the same.
    std::uint64_t hash() const { return hash_; }
    double firstRunMs() const { return firstRunMs_; }
    /// From the files, and from the reference if there is one.
    Difference difference();
    /// Whether files leave open a part of what the shader writes.
    bool needsReference() const;
    void takeAsReference();

    /// Why it could hardly have come out otherwise; empty if it is evidence.
    std::string whyUnproven() const;
    /// What to do about that.
    std::string advice() const;
    /// Much quicker than a survey.
    bool mayHaveNans() const;
    /// The sum over all outputs.
    Survey surveyAll() const;

    /// For one that the shader may write, or that the plan saves.
    Contents contentsOf(const Resource& resource) const;

private:
    struct Output {
        const Resource* resource;
        vkmini::Buffer plain;
        vkmini::Buffer marked = {};
        vkmini::Buffer other = {};
        bool usesMarks = false;
        std::optional<Answer> expected = {};
        std::optional<vkmini::LoadedImage> expectedPicture = {}; ///< it has only 8 bits
        std::optional<Answer> reference = {};
        std::optional<Answer> otherReference = {};
        mutable std::optional<Survey> surveyed = {};

        Contents contents() const;
        Contents otherContents() const;
        const Survey& survey() const;
    };

    void loadExpected(Output& output, const vkmini::Path& file) const;
    void findUnwritten(const Variant& variant);
    /// What starts as zeros may be an input after all, and zeros would hide a wrong use of it.
    void runOnOtherContents(const Variant& variant);
    Difference differenceIn(const Output& output) const;

    const vkmini::Vk& vk_;
    Job& job_;
    const Plan& plan_;
    std::vector<Output> outputs_;
    std::uint64_t hash_ = 0;
    double firstRunMs_ = 0;
    // Most variants write the same bytes, so each kind of result is looked through once.
    std::map<std::uint64_t, std::set<const Resource*>> toMark_;
    std::map<std::uint64_t, Difference> differences_;
};

} // namespace vkconst
