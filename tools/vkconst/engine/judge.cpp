#include "engine/judge.hpp"

#include "base/stopwatch.hpp"

namespace vkconst {
namespace {

vkmini::ByteView bytesIn(const vkmini::Buffer& buffer, const Resource& resource) {
    return vkmini::bytesOf<std::byte>(buffer.mapped).substr(0, resource.size);
}

Difference comparePictures(const vkmini::Image& actual, const vkmini::LoadedImage& right,
                           const Resource& resource, double tolerance) {
    const std::size_t channels =
        std::min(resource.shape().format.channels, right.formatHasAlpha ? 4U : 3U);
    Difference difference;
    std::size_t first = 0;
    for (std::size_t i = right.pixels.size(); i-- > 0;) {
        const int distance = vkmini::pixelDistance(actual.pixels[i], right.pixels[i], channels);
        if (distance <= std::max(1.0, tolerance * UINT8_MAX)) continue;
        ++difference.elements;
        first = i;
    }
    if (difference.elements == 0) return {};
    difference.text =
        fmt::format("'{}' is wrong in {} of {} pixels; at {},{} it has {}, not {}", resource.label,
                    difference.elements, right.pixels.size(), first % right.width,
                    first / right.width, actual.pixels[first], right.pixels[first]);
    return difference;
}

} // namespace

Contents Judge::Output::contents() const {
    return {resource, bytesIn(plain, *resource),
            usesMarks ? bytesIn(marked, *resource) : vkmini::ByteView()};
}

Contents Judge::Output::otherContents() const {
    return {resource, bytesIn(other, *resource)};
}

const Survey& Judge::Output::survey() const {
    return surveyed ? *surveyed : surveyed.emplace(vkconst::survey(contents()));
}

Judge::Judge(const vkmini::Vk& vk, Job& job) : vk_(vk), job_(job), plan_(job.subject().plan) {
    for (const Resource& resource : job.inputs().resources()) {
        const Assignment* file = job.inputs().givenFor(resource, plan_.given.expected);
        const bool isSaved = job.inputs().givenFor(resource, plan_.given.saved) != nullptr;
        if (!(resource.writable && resource.canBeRead()) && !isSaved && file == nullptr) continue;
        Output& output = outputs_.emplace_back(&resource, resource.createReadback(vk));
        if (file != nullptr) loadExpected(output, file->value);
    }
}

void Judge::loadExpected(Output& output, const vkmini::Path& file) const {
    const Resource& resource = *output.resource;
    vkmini::Bytes bytes;
    double step = 0;
    std::uint32_t channels = 4;
    if (resource.image && vkmini::isImageName(file)) {
        const Picture picture(file);
        const auto& [type, format, extent, layers, usage] = *resource.image;
        if (vk::Extent3D(picture.width, picture.height, layers) !=
                vk::Extent3D(extent.width, extent.height, 1) ||
            extent.depth > 1)
            throw vkmini::Error("{} is {}x{}, and '{}' is {}x{} in {} layer(s); is --size right?",
                                file.string(), picture.width, picture.height, resource.label,
                                extent.width, extent.height, extent.depth * layers);
        if (picture.white <= UINT8_MAX && !format.isInteger()) {
            output.expectedPicture = vkmini::loadImage(file);
            return;
        }
        bytes = encodeTexels(picture, format);
        step = format.isInteger() ? 0 : format.white() / picture.white;
        channels = picture.hasAlpha ? 4 : 3;
    } else {
        bytes = loadData(file, resource.destination(resource.layout));
    }
    if (bytes.size() != resource.size)
        throw vkmini::Error("{} gives {} bytes, and '{}' has {}; is --size right?", file.string(),
                            bytes.size(), resource.label, resource.size);
    output.expected.emplace(Contents{&resource, bytes}, plan_.tolerance, step, channels);
}

void Judge::run(const Variant& variant, bool findsUnwritten) {
    const vkmini::Stopwatch stopwatch;
    job_.run(variant, {}, [&](vk::CommandBuffer cmd) {
        for (const Output& output : outputs_) output.resource->copyTo(cmd, output.plain);
    });
    firstRunMs_ = stopwatch.milliseconds();
    hash_ = 0;
    for (Output& output : outputs_) {
        output.usesMarks = false;
        output.surveyed.reset();
        hash_ = vkmini::hashBytes(output.contents().bytes, hash_);
    }
    if (findsUnwritten) findUnwritten(variant);
    if (findsUnwritten && (plan_.goal == Goal::Tune || plan_.goal == Goal::Sweep))
        runOnOtherContents(variant);
}

void Judge::runOnOtherContents(const Variant& variant) {
    if (job_.inputs().readBlank().empty()) return;
    for (Output& output : outputs_) {
        if (!output.other.buffer) output.other = output.resource->createReadback(vk_);
    }
    job_.run(variant, job_.inputs().readBlank(), [&](vk::CommandBuffer cmd) {
        for (const Output& output : outputs_) output.resource->copyTo(cmd, output.other);
    });
    for (const Output& output : outputs_)
        hash_ = vkmini::hashBytes(output.otherContents().bytes, hash_);
}

void Judge::findUnwritten(const Variant& variant) {
    const auto [known, isNew] = toMark_.try_emplace(hash_);
    for (const Output& output : outputs_) {
        const Resource& resource = *output.resource;
        if (isNew && resource.isForResults && !(resource.image && resource.usage.atomic) &&
            output.survey().asAtStart > 0)
            known->second.insert(&resource);
    }
    // One that the shader adds into must start blank, and its marks may have misled the others.
    std::set<const Resource*> marked = known->second;
    for (std::size_t tried = 0;
         !marked.empty() && std::exchange(tried, marked.size()) != marked.size();) {
        for (Output& output : outputs_) {
            output.usesMarks = marked.contains(output.resource);
            if (output.usesMarks && !output.marked.buffer)
                output.marked = output.resource->createReadback(vk_);
        }
        job_.run(variant, marked, [&](vk::CommandBuffer cmd) {
            for (const Output& output : outputs_) {
                if (output.usesMarks) output.resource->copyTo(cmd, output.marked);
            }
        });
        for (Output& output : outputs_) {
            if (!output.usesMarks) continue;
            output.surveyed.reset();
            if (!output.resource->usage.read || !output.survey().dependsOnStart) continue;
            marked.erase(output.resource);
            output.usesMarks = false;
            output.surveyed.reset();
        }
    }
    for (const Output& output : outputs_)
        hash_ = vkmini::hashBytes(output.contents().marked, hash_);
}

void Judge::requireAllSeen() const {
    for (const Resource& resource : job_.inputs().resources()) {
        if (resource.usage.written && !resource.canBeRead())
            throw Refusal(
                "'{}' is multisampled, so what the shader writes to it cannot be compared",
                resource.label);
    }
    if (job_.subject().usage.writesStencil)
        throw Refusal("the stencil value that it writes cannot be compared");
}

Difference Judge::differenceIn(const Output& output) const {
    const Resource& resource = *output.resource;
    const Contents contents = output.contents();
    Difference found;
    if (output.expected) found = output.expected->compare(contents);
    found.writesMore = false; // a file is whole
    if (output.expectedPicture)
        found = comparePictures(resource.shape().pictureOf(contents.bytes), *output.expectedPicture,
                                resource, plan_.tolerance.value_or(0));
    // A fragment that is discarded leaves the target's black, which a file may well expect.
    const bool mustBeWhole =
        (output.expected || output.expectedPicture) && !resource.isAttachment();
    if (found.text.empty() && mustBeWhole && output.usesMarks && output.survey().unwritten > 0) {
        const Survey& survey = output.survey();
        found = {
            survey.unwritten,
            fmt::format(
                "'{}' is unwritten in {} of {} numbers, from byte {}. If your program clears it "
                "first, give those zeros as its {}",
                resource.label, survey.unwritten, survey.all, survey.firstUnwritten,
                resource.image ? "--texture" : "--buffer")};
    }
    if (found.text.empty() && output.reference) found = output.reference->compare(contents);
    if (!found.text.empty() || !output.otherReference) return found;
    found = output.otherReference->compare(output.otherContents());
    if (found.text.empty()) return {};
    return {found.elements, fmt::format("with numbers in {} in place of zeros, {}",
                                        job_.inputs().namesOfReadBlank(), found.text)};
}

Difference Judge::difference() {
    const auto [known, isNew] = differences_.try_emplace(hash_);
    for (const Output& output : outputs_) {
        if (isNew && known->second.text.empty() && output.resource->writable)
            known->second = differenceIn(output);
    }
    return known->second;
}

bool Judge::needsReference() const {
    return std::ranges::any_of(outputs_, [](const Output& output) {
        const Resource& resource = *output.resource;
        const bool pictureHoldsAll = output.expectedPicture && resource.shape().format.bits == 8;
        return resource.usage.written && !output.expected && !pictureHoldsAll;
    });
}

void Judge::takeAsReference() {
    differences_.clear();
    for (Output& output : outputs_) {
        if (output.expected) continue;
        output.reference.emplace(output.contents(), plan_.tolerance);
        if (output.other.buffer)
            output.otherReference.emplace(output.otherContents(), plan_.tolerance);
    }
}

bool Judge::mayHaveNans() const {
    return std::ranges::any_of(
        outputs_, [](const Output& output) { return vkconst::mayHaveNans(output.contents()); });
}

Survey Judge::surveyAll() const {
    Survey sum;
    for (const Output& output : outputs_) {
        if (!output.resource->writable) continue;
        const Survey& own = output.survey();
        sum.written += own.written;
        sum.total += own.total;
        sum.notZero += own.notZero;
        sum.notFinite += own.notFinite;
        sum.nans += own.nans;
        sum.isMostlyNotFinite |= own.isMostlyNotFinite;
        sum.varies |= own.varies;
    }
    return sum;
}

std::string Judge::whyUnproven() const {
    if (plan_.allowsFlat) return {};
    const Survey sum = surveyAll();
    if (sum.written == 0) return "it writes nothing, or only what was there";
    // A file that the user gives could have said anything. One that a test accepts could not.
    if (!plan_.mustProve && !needsReference()) return {};
    if (sum.isMostlyNotFinite) return "most of what it writes is NaN or infinite";
    if (plan_.mustProve && sum.nans > 0)
        return fmt::format("{} of the numbers that it writes are NaN", sum.nans);
    if (sum.notZero == 0) return "it writes only zeros";
    const bool hasAllInputs = job_.inputs().madeUp().empty() && job_.notGiven().empty();
    if (!sum.varies && (plan_.mustProve || !hasAllInputs))
        return "it writes the same value everywhere";
    if (const Resource* shown = job_.inputs().shown();
        plan_.mustProve && plan_.goal == Goal::Render && shown != nullptr && shown->image) {
        const vkmini::Image seen = shown->shape().pictureOf(contentsOf(*shown).bytes);
        if (std::ranges::adjacent_find(seen.pixels, std::not_equal_to{}) == seen.pixels.end() &&
            plan_.given.saved.empty())
            return "its picture is one flat colour";
    }
    return {};
}

std::string Judge::advice() const {
    std::string text;
    if (const std::vector<std::string> zero = job_.notGiven(); !zero.empty())
        text +=
            fmt::format("These are {}, so give them by --push: {}.\n",
                        job_.inputs().makesUpPush() ? "made up" : "zero", fmt::join(zero, ", "));
    if (const std::vector<std::string>& madeUp = job_.inputs().madeUp(); !madeUp.empty())
        text += fmt::format(
            "These are made up, so give them by --buffer, --texture or --uniform: {}.\n",
            fmt::join(madeUp, ", "));
    if (const std::string blank = job_.inputs().namesOfReadBlank(); !blank.empty())
        text += fmt::format("These start as zeros, so give them by --buffer or --texture: {}.\n",
                            blank);
    return text +
           (plan_.goal == Goal::Check
                ? "If this result is meant, add --allow-flat, or allow-flat = true to its job."
                : "If this result is meant, add --allow-flat.");
}

Contents Judge::contentsOf(const Resource& resource) const {
    return std::ranges::find(outputs_, &resource, &Output::resource)->contents();
}

} // namespace vkconst
