#include "header/varyings.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace vkconst {
namespace {

using vkmini::Dimension;
using vkmini::EntryPoint;
using vkmini::Member;
using vkmini::Stage;
using vkmini::Varying;

bool isVector(const Member& type) {
    return type.rows > 1 && type.columns == 1 && type.array.empty();
}

/// A length that follows from a constant is not known before the pipeline is made.
bool mayBeAsLong(const Dimension& a, const Dimension& b) {
    return a.length == b.length || !a.sizedBy.empty() || !b.sizedBy.empty();
}

bool typesMatch(const Member& out, const Member& in) {
    if (out.scalar != in.scalar) return false;
    if (isVector(out) && isVector(in)) return out.rows >= in.rows; // by maintenance4
    return out.rows == in.rows && out.columns == in.columns &&
           std::ranges::equal(out.array, in.array, mayBeAsLong);
}

bool takesLocation(const Varying& varying, std::uint32_t location) {
    return location >= varying.location &&
           location - varying.location < varying.vectors() * varying.locationsPerVector();
}

std::string declarationOf(const Varying& varying) {
    return fmt::format("{}{}{}{}{}", varying.perPatch ? "patch " : "",
                       varying.perPrimitive ? "perprimitiveEXT " : "", varying.type.typeName(),
                       varying.name.empty() ? "" : ' ' + vkmini::printable(varying.name),
                       varying.component > 0 ? fmt::format(" at component {}", varying.component)
                                             : "");
}

/// What is written at the input's location, and where an output of its name is.
std::string writtenInPlaceOf(const Varying& in, const std::vector<Varying>& outputs) {
    std::vector<std::string> there;
    std::string namesake;
    for (const Varying& out : outputs) {
        if (out.location == in.location) {
            there.push_back(declarationOf(out));
        } else if (takesLocation(out, in.location)) {
            there.push_back(fmt::format("{} from location {}", declarationOf(out), out.location));
        } else if (!in.name.empty() && out.name == in.name) {
            namesake = fmt::format(" (its {} is at location {})", vkmini::printable(out.name),
                                   out.location);
        }
    }
    if (there.empty()) return "nothing there" + namesake;
    return fmt::format("{}{}", fmt::join(there, " and "), namesake);
}

void requireInputsWritten(const EntryPoint& writer, const EntryPoint& reader) {
    const auto slotOf = [](const Varying& varying) {
        return std::tuple(varying.location, varying.component, varying.perPatch,
                          varying.perPrimitive);
    };
    std::map<decltype(slotOf({})), const Member*> written;
    for (const Varying& out : writer.outputs) written[slotOf(out)] = &out.type;
    for (const Varying& in : reader.inputs) {
        const Member* out = written[slotOf(in)];
        if (out != nullptr && typesMatch(*out, in.type)) continue;
        throw vkmini::Error("the stages disagree about location {}: the {} stage writes {}, and "
                            "the {} stage reads {}",
                            in.location, stageName(writer.stage),
                            writtenInPlaceOf(in, writer.outputs), stageName(reader.stage),
                            declarationOf(in));
    }
}

} // namespace

void requireVaryingsMatch(std::span<const EntryPoint> stages) {
    const EntryPoint* writer = nullptr;
    for (const Stage stage :
         {Stage::Vertex, Stage::TessellationControl, Stage::TessellationEvaluation, Stage::Geometry,
          Stage::Mesh, Stage::Fragment}) {
        const auto reader = std::ranges::find(stages, stage, &EntryPoint::stage);
        if (reader == stages.end()) continue;
        // A mesh stage's input is the task's payload, which has no locations.
        if (writer != nullptr && stage != Stage::Mesh) requireInputsWritten(*writer, *reader);
        writer = &*reader;
    }
}

} // namespace vkconst
