#include "engine/comparison.hpp"

namespace vkconst {
namespace {

using vkmini::Scalar;

/// Two units in the last place of a half; for wider types, room for a long sum in another order.
double usualTolerance(std::uint32_t bits) {
    return bits == 16 ? 2e-3 : bits == 32 ? 1e-4 : 1e-9;
}

double usualSizeOf(const Field& field, vkmini::ByteView bytes) {
    constexpr std::uint64_t kSamples = 16384;
    std::vector<double> sizes;
    for (std::uint64_t i = 0; i < field.size(); i += field.size() / kSamples | 1) {
        const double size = std::abs(numberAt(bytes, field.offsetOf(i), field.type()));
        if (size > 0 && std::isfinite(size)) sizes.push_back(size);
    }
    return usualSizeAmong(sizes);
}

/// Each channel may round either way, unless it is an integer.
bool isClosePacked(std::uint64_t a, std::uint64_t b, const TexelFormat& format) {
    const bool isFloat = format.coding == TexelFormat::Coding::Float;
    for (const std::uint32_t width :
         isFloat ? std::array{11U, 11U, 10U, 0U} : std::array{10U, 10U, 10U, 2U}) {
        const std::uint64_t mask = (1U << width) - 1;
        const auto [low, high] = std::minmax({a & mask, b & mask});
        if (high - low > (format.isInteger() || width == 2 ? 0 : 1)) return false;
        a >>= width;
        b >>= width;
    }
    return true;
}

void surveyField(const Contents& contents, const Field& field, Survey& result) {
    const Scalar type = field.type();
    const bool isAtomic = contents.resource->isAtomic(field);
    const bool isImage = contents.resource->image.has_value();
    std::vector<std::optional<std::uint64_t>> firstBits(field.offsets.size());
    std::uint64_t written = 0, notFinite = 0, writtenElements = 0, lastElement = UINT64_MAX;
    field.forEach([&](std::uint64_t offset, std::uint64_t element, std::size_t index) {
        const std::uint64_t bits = bitsAt(contents.bytes, offset, type);
        bool isWritten = true;
        if (contents.isAsAtStart(contents.bytes, offset, type)) {
            ++result.asAtStart;
            isWritten =
                !contents.marked.empty() && !isAtomic && !contents.isUnwritten(offset, type);
            if (contents.isUnwritten(offset, type)) {
                ++result.unwritten;
                result.firstUnwritten = std::min(result.firstUnwritten, offset);
            }
        } else if (!contents.marked.empty() && !isAtomic) {
            result.dependsOnStart |= bits != bitsAt(contents.marked, offset, type);
        }
        // In a picture, the outline of what was drawn is a result too.
        if (isWritten || isImage) {
            std::optional<std::uint64_t>& first = firstBits[index];
            if (!first) first = bits;
            result.varies |= first != bits;
        }
        if (!isWritten) return;
        const double value = valueOf(bits, type);
        ++written;
        writtenElements += std::exchange(lastElement, element) != element ? 1 : 0;
        result.notZero += value != 0 ? 1 : 0;
        notFinite += std::isfinite(value) ? 0 : 1;
        result.total += std::isfinite(value) ? std::abs(value) : 0;
        result.nans += std::isnan(value) ? 1 : 0;
    });
    result.all += field.size();
    result.written += written;
    result.notFinite += notFinite;
    result.isMostlyNotFinite |= 2 * notFinite > written;
    result.varies |= writtenElements == 1;
}

} // namespace

Survey survey(const Contents& contents) {
    Survey result;
    for (const Field& field : fieldsOf(contents.resource->layout, contents.bytes.size())) {
        if (!field.member.pointee) surveyField(contents, field, result);
    }
    return result;
}

bool mayHaveNans(const Contents& contents) {
    constexpr std::uint32_t kInfinity = 0x7f800000, kAllButSign = 0x7fffffff;
    const auto isOtherReal = [](Scalar type) {
        return type.kind == Scalar::Kind::Float && type != kFloat;
    };
    if (std::ranges::any_of(fieldsOf(contents.resource->layout, contents.bytes.size()), isOtherReal,
                            &Field::type))
        return true;
    std::uint32_t largest = 0;
    for (std::size_t i = 0; i < contents.bytes.size() / sizeof largest; ++i)
        largest = std::max(largest, static_cast<std::uint32_t>(
                                        bitsAt(contents.bytes, i * sizeof largest, kFloat)) &
                                        kAllButSign);
    return largest > kInfinity;
}

Answer::Answer(const Contents& right, std::optional<double> tolerance, double step,
               std::uint32_t channels)
    : resource_(right.resource), bytes_(right.bytes), marked_(right.marked), channels_(channels) {
    const Resource& resource = *resource_;
    for (const Field& field : fieldsOf(resource.layout, bytes_.size())) {
        if (field.member.pointee) continue; // a file cannot know an address
        Rule& rule = rules_.emplace_back(field);
        if (field.type().kind == Scalar::Kind::Float) {
            const std::uint32_t bits =
                resource.exactBits > 0 ? resource.exactBits : field.type().bits;
            rule.share = tolerance.value_or(usualTolerance(bits));
            rule.leastError = std::max(step, rule.share * usualSizeOf(field, bytes_));
        } else if (resource.image &&
                   !resource.image->format.isInteger()) { // it may round either way
            rule.leastError =
                std::max({1.0, step, tolerance.value_or(0) * resource.image->format.white()});
        }
    }
}

bool Answer::isRight(const Rule& rule, std::uint64_t actual, std::uint64_t right) const {
    if (resource_->image && resource_->image->format.isPacked())
        return isClosePacked(actual, right, resource_->image->format);
    const Scalar type = rule.field.type();
    if (type.kind != Scalar::Kind::Float && rule.leastError == 0) return false;
    const double x = valueOf(actual, type), y = valueOf(right, type);
    if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
    return std::abs(x - y) <= std::max(rule.leastError, rule.share * std::abs(y));
}

Difference Answer::compare(const Contents& actual) const {
    const Contents right{resource_, bytes_, marked_};
    Difference difference;
    std::uint64_t all = 0, wrong = 0, untouched = 0, firstByte = UINT64_MAX;
    std::string first;
    for (const Rule& rule : rules_) {
        const Scalar type = rule.field.type();
        std::uint64_t elements = 0, lastElement = UINT64_MAX;
        rule.field.forEach([&](std::uint64_t offset, std::uint64_t element, std::size_t index) {
            if (resource_->image && index >= channels_) return;
            ++all;
            const std::uint64_t has = bitsAt(actual.bytes, offset, type),
                                wanted = bitsAt(bytes_, offset, type);
            const bool isMissing = actual.isUnwritten(offset, type),
                       isSpare = right.isUnwritten(offset, type);
            // Without marks, a number that is as it started may or may not have been written.
            const bool isExtra =
                isSpare && !isMissing &&
                (!actual.marked.empty() || !actual.isAsAtStart(actual.bytes, offset, type));
            const bool isOmitted = isMissing && !isSpare &&
                                   (!marked_.empty() || !right.isAsAtStart(bytes_, offset, type));
            if (!isExtra && !isOmitted && (has == wanted || isRight(rule, has, wanted))) return;
            ++wrong;
            elements += std::exchange(lastElement, element) != element ? 1 : 0;
            untouched +=
                isSpare || (marked_.empty() && right.isAsAtStart(bytes_, offset, type)) ? 1 : 0;
            if (offset > firstByte) return;
            firstByte = offset;
            const std::string text = isMissing ? "is unwritten" : "has " + numberText(type, has);
            first = fmt::format("byte {} {}, not {}", offset, text,
                                isSpare ? "unwritten" : numberText(type, wanted));
        });
        difference.elements = std::max(difference.elements, elements);
    }
    difference.writesMore = wrong > 0 && untouched == wrong;
    if (wrong > 0)
        difference.text = fmt::format("'{}' is wrong in {} of {} numbers; {}", resource_->label,
                                      wrong, all, first);
    return difference;
}

} // namespace vkconst
