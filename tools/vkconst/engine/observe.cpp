// The engine's part of a check: running each variant on several sets of inputs, and taking down all
// that it writes.
#include "engine/coverage.hpp"
#include "engine/engine.hpp"

namespace vkconst {
namespace {

/// An output that moves to another location has changed, though it writes the same.
std::string labelOf(const Resource& resource) {
    const bool hasLocation = resource.isAttachment() && resource.place != resource.label;
    return hasLocation ? fmt::format("{} ({})", resource.label, resource.place) : resource.label;
}

Snapshot snapshotOfImage(const Contents& contents) {
    const Resource& resource = *contents.resource;
    const ImageShape& shape = resource.shape();
    Snapshot snapshot{labelOf(resource), shape.extent.width,
                      shape.extent.height * shape.extent.depth * shape.layers};
    std::vector<float> floats;
    if (shape.format.isPacked()) {
        snapshot.channels = shape.format.channels;
        for (const vkmini::Pixel& pixel :
             decodeTexels(contents.bytes, shape.format, snapshot.width, snapshot.height).pixels) {
            for (std::uint32_t i = 0; i < snapshot.channels; ++i)
                floats.push_back(static_cast<float>(pixel[i]) / UINT8_MAX);
        }
    } else {
        const Field texels = fieldsOf(resource.layout, contents.bytes.size()).at(0);
        snapshot.channels = static_cast<std::uint32_t>(texels.offsets.size());
        const double white = shape.format.white();
        texels.forEach([&](std::uint64_t offset, std::uint64_t, std::size_t) {
            floats.push_back(
                static_cast<float>(numberAt(contents.bytes, offset, texels.type()) / white));
        });
    }
    snapshot.floats = vkmini::bytesOf<float>(floats);
    return snapshot;
}

Snapshot snapshotOfField(const Contents& contents, const Field& field) {
    constexpr std::size_t kOnALine = 12;
    const vkmini::Scalar type = field.type();
    const bool isReal = type.kind == vkmini::Scalar::Kind::Float;
    Snapshot snapshot{.label = labelOf(*contents.resource) + '.' + field.path,
                      .realBits = isReal ? type.bits : 0};
    std::optional<std::uint64_t> repeated; // absent for numbers that were left alone
    std::uint64_t count = 0, words = 0;
    const auto flush = [&] {
        if (count == 0) return;
        std::string& line =
            words++ % kOnALine == 0 ? snapshot.lines.emplace_back() : snapshot.lines.back() += ' ';
        line += !repeated ? "-"
                : isReal  ? fmt::format("{:.5g}", valueOf(*repeated, type))
                          : numberText(type, *repeated);
        if (count > 1) line += fmt::format("*{}", count);
        count = 0;
    };
    field.forEach([&](std::uint64_t offset, std::uint64_t, std::size_t) {
        const bool isLeftAlone = contents.marked.empty()
                                     ? contents.isAsAtStart(contents.bytes, offset, type)
                                     : contents.isUnwritten(offset, type);
        const auto bits =
            isLeftAlone ? std::nullopt : std::optional(bitsAt(contents.bytes, offset, type));
        if (bits != repeated) flush();
        repeated = bits;
        ++count;
    });
    flush();
    return snapshot;
}

std::vector<Snapshot> snapshotsOf(const Job& job, const Judge& judge) {
    std::vector<Snapshot> snapshots;
    for (const Resource& resource : job.inputs().resources()) {
        if (!resource.writable || !resource.canBeRead()) continue;
        const Contents contents = judge.contentsOf(resource);
        if (resource.image && !resource.image->format.isInteger()) {
            if (resource.usage.written) snapshots.push_back(snapshotOfImage(contents));
            continue;
        }
        for (const Field& field : fieldsOf(resource.layout, resource.size)) {
            if (field.member.pointee) continue;
            Snapshot snapshot = snapshotOfField(contents, field);
            const std::string& first = snapshot.lines.at(0);
            const bool isLeftAlone =
                first == "-" || (first.starts_with("-*") && !first.contains(' '));
            if (!isLeftAlone) snapshots.push_back(std::move(snapshot));
        }
    }
    return snapshots;
}

std::vector<Observation> observeVariant(const vkmini::Vk& vk, const Subject& subject,
                                        std::size_t index, Ledger& ledger) {
    constexpr std::array kSets{std::pair(Style::Varied, "varied"), std::pair(Style::Small, "small"),
                               std::pair(Style::Large, "large"), std::pair(Style::Tame, "tame")};
    std::vector<Observation> observations;
    std::optional<Variant> compiled, guarded; // the sets differ only in their inputs
    for (const auto& [style, name] : kSets) {
        Job job(vk, subject, ledger, {.style = style, .only = index});
        Judge judge(vk, job);
        judge.requireAllSeen();
        const Variant variant = job.compile(index, true, compiled ? &*compiled : nullptr);
        compiled = variant;
        Observation& seen = observations.emplace_back(name);
        seen.failure = ledger.attemptPart(fmt::format("{} {}", index, name), [&] {
            job.requireWholeLoops(index, &guarded);
            requireCoverage(vk, job, judge, variant, ledger);
            judge.run(variant);
            if (const Difference found = judge.difference(); !found.text.empty())
                throw vkmini::Error("{}", found.text);
            seen.unproven = judge.whyUnproven();
            seen.hasNans = judge.surveyAll().nans > 0;
            seen.snapshots = snapshotsOf(job, judge);
        });
        ledger.summary.advice = judge.advice();
        const bool hasAllInputs = job.inputs().madeUp().empty() && job.notGiven().empty() &&
                                  !job.inputs().guessesAtVertices() &&
                                  (subject.firstStage() != vkmini::Stage::Fragment ||
                                   subject.entryOf(index).inputs.empty());
        if (hasAllInputs) break;
    }
    return observations;
}

} // namespace

void observe(const vkmini::Vk& vk, const Subject& subject, Ledger& ledger) {
    for (const std::size_t index : ledger.untriedAmong(subject.chosen)) {
        ledger.attempt(index, [&] {
            ledger.record(
                {.index = index, .observations = observeVariant(vk, subject, index, ledger)});
        });
    }
    ledger.requireAnyOk();
}

} // namespace vkconst
