#include "app/app.hpp"
#include "base/progress.hpp"
#include "base/workers.hpp"
#include "commands.hpp"
#include "edit/passes.hpp"
#include "gpu/timer.hpp"
#include "json.hpp"
#include "run/contact_sheet.hpp"
#include "run/ubershader.hpp"

namespace vkconst {
namespace {

constexpr std::size_t kMostSwept = 256;
constexpr int kSweepRounds = 7;

struct Row {
    std::optional<Variant> variant;
    std::string skippedFor;
    double firstDrawMs = 0;
    vkmini::Timing gpu;
    std::uint64_t pictureHash = 0;
    std::optional<std::size_t> samePictureAs;
    std::optional<std::size_t> sameCodeAs;
    std::optional<Variant> atRunTime; ///< the ubershader, with this row's values
    vkmini::Timing gpuAtRunTime;
    std::size_t pixelsOffAtRunTime = 0;
};

/// Folded arithmetic may round another way, so one level does not count.
std::size_t pixelsOff(const vkmini::Image& a, const vkmini::Image& b) {
    const vkmini::ByteView left = vkmini::bytesOf<vkmini::Pixel>(a.pixels);
    const vkmini::ByteView right = vkmini::bytesOf<vkmini::Pixel>(b.pixels);
    std::size_t count = 0;
    for (std::size_t at = 0; at < left.size(); at += sizeof(vkmini::Pixel)) {
        const auto isClose = [](unsigned char x, unsigned char y) { return std::abs(x - y) <= 1; };
        if (!std::ranges::equal(left.substr(at, 4), right.substr(at, 4), isClose)) ++count;
    }
    return count;
}

/// Compiles and draws it once. One after another, so that the times of compiles mean something.
vkmini::Image drawFirst(Job& job, Ubershader& ubershader, std::size_t index, Row& row) {
    const vkmini::Progress progress("the driver is compiling and running it");
    Variant variant = job.compile(index);
    const vkmini::Stopwatch stopwatch;
    job.run(variant);
    row.firstDrawMs = stopwatch.milliseconds();
    vkmini::Image picture = job.picture(variant);
    row.pictureHash = vkmini::hashBytes(vkmini::bytesOf<vkmini::Pixel>(picture.pixels));
    if (const Resource* shown = job.inputs().shown(); shown != nullptr && !shown->image)
        row.pictureHash = vkmini::hashBytes(job.read(*shown)); // its picture hides the scale
    job.requireWholeLoops(index);
    row.variant = std::move(variant);
    try {
        if (ubershader.movable().empty()) return picture;
        job.run(row.atRunTime.emplace(ubershader.variantFor(index)));
        row.pixelsOffAtRunTime = pixelsOff(picture, job.picture(*row.atRunTime));
    } catch (const vkmini::Error& error) { // the variant itself is still good
        fmt::print(stderr, "note: no run-time row for it: {}\n", reasonIn(error));
    }
    return picture;
}

std::vector<Row> drawAll(Job& job, Ubershader& ubershader, ContactSheet& sheet) {
    const Combinations& all = job.subject().combinations;
    std::vector<Row> rows(all.size());
    std::map<std::uint64_t, std::size_t> firstWithPicture;
    std::exception_ptr failure;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        fmt::print(stderr, "[{}/{}] {}\n", i + 1, rows.size(), all.label(i));
        try {
            const vkmini::Image picture = drawFirst(job, ubershader, i, rows[i]);
            const auto [first, isNew] = firstWithPicture.emplace(rows[i].pictureHash, i);
            if (!isNew) rows[i].samePictureAs = first->second;
            sheet.add(i, isNew ? fmt::format("#{}", i) : fmt::format("#{} = #{}", i, first->second),
                      picture);
        } catch (const vkmini::Error& error) {
            rows[i].skippedFor = reasonIn(error);
            sheet.add(i, fmt::format("#{} skipped", i), {});
            if (!failure) failure = std::current_exception();
        }
    }
    if (firstWithPicture.empty()) std::rethrow_exception(failure);
    return rows;
}

/// Only variants with the same picture can have the same code, so only those are folded.
void findSameCode(const Subject& subject, std::vector<Row>& rows) {
    std::set<std::size_t> suspects;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (const auto other = rows[i].samePictureAs) suspects.insert({i, *other});
    }
    const std::vector<std::size_t> list(suspects.begin(), suspects.end());
    std::vector<std::uint64_t> hashes(list.size());
    const auto failures = tryEach(list.size(), [&](std::size_t i) {
        hashes[i] = vkmini::hashBytes(vkmini::bytesOf<std::uint32_t>(
            folded(subject.module->spirv, subject.combinations.bits(list[i]))));
    });
    std::map<std::uint64_t, std::size_t> firstWithCode;
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (failures[i]) continue;
        if (const auto [first, isNew] = firstWithCode.emplace(hashes[i], list[i]); !isNew)
            rows[list[i]].sameCodeAs = first->second;
    }
}

void timeAll(const vkmini::Vk& vk, const Job& job, std::vector<Row>& rows) {
    std::vector<vkmini::Record> rivals;
    std::vector<vkmini::Timing*> timed;
    const auto add = [&](const std::optional<Variant>& variant, vkmini::Timing& timing) {
        if (!variant) return;
        rivals.emplace_back(
            [&job, own = &*variant](vk::CommandBuffer cmd) { job.record(cmd, *own); });
        timed.push_back(&timing);
    };
    for (Row& row : rows) {
        add(row.variant, row.gpu);
        add(row.atRunTime, row.gpuAtRunTime);
    }
    const std::vector<vkmini::Timing> timings = vkmini::GpuTimer(vk).compare(
        rivals, kSweepRounds, [&](vk::CommandBuffer cmd) { job.prepareRepeat(cmd); });
    for (std::size_t i = 0; i < timed.size(); ++i) *timed[i] = timings[i];
    if (std::ranges::all_of(timings, [](const vkmini::Timing& timing) {
            return timing.median() < vkmini::kTooShortToTimeMs;
        }))
        fmt::print(
            stderr,
            "note: these runs are too short to time; give a larger --size or --invocations\n");
}

Json rowJson(const Row& row) {
    if (!row.variant) return {{"status", "skipped"}, {"reason", row.skippedFor}};
    Json json{{"status", "ok"},
              {"compile_ms", row.variant->compileMs},
              {"first_draw_ms", row.firstDrawMs},
              {"gpu_ms", row.gpu.median()},
              {"gpu_ms_quartiles", {row.gpu.low(), row.gpu.high()}},
              {"same_as", indexJson(row.samePictureAs)},
              {"same_code_as", indexJson(row.sameCodeAs)}};
    if (row.atRunTime) {
        json["run_time"] = {{"gpu_ms", row.gpuAtRunTime.median()},
                            {"gpu_ms_quartiles", {row.gpuAtRunTime.low(), row.gpuAtRunTime.high()}},
                            {"pixels_off", row.pixelsOffAtRunTime}};
    }
    return json;
}

void printRow(const std::string& number, const Row& row, const std::string& label) {
    if (!row.variant) {
        fmt::print("{:>3}{:>70}  {}  ({})\n", number, "skipped", label, row.skippedFor);
        return;
    }
    std::string remark;
    if (row.samePictureAs)
        remark = fmt::format("  (same picture as #{}, from other code)", *row.samePictureAs);
    if (row.sameCodeAs) remark = fmt::format("  (same code as #{})", *row.sameCodeAs);
    if (row.pixelsOffAtRunTime > 0)
        remark += fmt::format("  ({} pixels differ at run time)", row.pixelsOffAtRunTime);
    fmt::print("{:>3}{:12.2f}{:15.2f}{:10.3f}  {:18}{:>13}  {}{}\n", number, row.variant->compileMs,
               row.firstDrawMs, row.gpu.median(),
               fmt::format("({:.3f} to {:.3f})", row.gpu.low(), row.gpu.high()),
               row.atRunTime ? fmt::format("{:.3f}", row.gpuAtRunTime.median()) : "-", label,
               remark);
}

/// The ubershader over all variants; null if there is none.
Json runTimeJson(const std::vector<Row>& rows) {
    std::vector<double> times, ratios;
    bool drawsTheSame = true;
    for (const Row& row : rows) {
        if (!row.atRunTime) continue;
        times.push_back(row.gpuAtRunTime.median());
        ratios.push_back(times.back() / row.gpu.median());
        drawsTheSame = drawsTheSame && row.pixelsOffAtRunTime == 0;
    }
    if (times.empty()) return {};
    return {{"gpu_ms", vkmini::median(times)},
            {"over_specialized", {std::ranges::min(ratios), std::ranges::max(ratios)}},
            {"draws_the_same", drawsTheSame}};
}

void printRows(const vkmini::Vk& vk, const Combinations& all, const std::vector<Row>& rows,
               const ConstantIds& movable, bool asJson) {
    const Json runTime = runTimeJson(rows);
    const std::vector<std::string> fixed = all.namesOutside(movable);
    if (asJson) {
        Json json{{"device", vk.deviceName()},
                  {"variants", Json::array()},
                  {"run_time", runTime},
                  {"fixed", fixed}};
        for (std::size_t i = 0; i < all.size(); ++i) {
            json["variants"].push_back({{"index", i}, {"constants", constantsJson(all, i)}});
            json["variants"].back().update(rowJson(rows[i]));
        }
        return printJson(json);
    }
    fmt::print(
        "device: {}\n  #  compile ms  first draw ms    GPU ms  {:18}  run-time ms  constants\n",
        vk.deviceName(), "(middle half)");
    for (std::size_t i = 0; i < all.size(); ++i) printRow(std::to_string(i), rows[i], all.label(i));
    if (!runTime.is_null()) {
        fmt::print(
            "run time: read from a buffer, the values take {:.2f} times as long, and draw {} they "
            "do specialized\n",
            fmt::join(runTime["over_specialized"].get<std::vector<double>>(), " to "),
            runTime["draws_the_same"].get<bool>() ? "as" : "other than");
    }
    if (!fixed.empty())
        fmt::print("these cannot be read from a buffer: {}\n", fmt::join(fixed, ", "));
}

} // namespace

int sweepCommand(const Arguments& arguments) {
    bool asJson = false;
    std::string output = "sweep.png";
    vk::Extent2D tile(128, 128);
    vkmini::Vk vk;
    vkmini::Flags flags(
        "vkconst sweep",
        "Draws every combination of the given constants to a contact sheet, and times each.");
    SubjectFlags subjectFlags(flags, kMostSwept);
    flags.custom("--headless", 0, 1, "[FILE]", "The sheet, a .png or .ppm (default sweep.png)",
                 [&](const Arguments& words) {
                     output = words.empty() || words[0].empty() ? "out.ppm" : words[0];
                 });
    addSizeFlag(flags, "--size", tile, "The size of one tile");
    addDeviceFlags(flags, vk);
    flags.toggle("--json", asJson, "Print JSON and not a table");
    flags.example("vkconst sweep rings.frag --spec RINGS=1,2,4 --spec SQUARE=true,false");
    flags.parse(arguments);
    vkmini::requireImageName(output);
    vkmini::turnOffDriverCache();
    const Subject subject = subjectFlags.load(output);
    ContactSheet sheet(subject.combinations, tile.width, tile.height);

    vk.shaderPrintf = vkmini::usesPrintf(subject.module->spirv);
    openDeviceFor(subject, [&] { vk.open(subject.needs); });
    requireRoomForPipelines(vk, subject.combinations.size());
    Job job(vk, subject, tile);
    Ubershader ubershader(vk, job);
    std::vector<Row> rows = drawAll(job, ubershader, sheet);
    job.printNotes();
    findSameCode(subject, rows);
    timeAll(vk, job, rows);
    vkmini::requireNoValidationErrors();
    saveImage(output, sheet.image);
    fmt::print(stderr, "wrote {}\n", output);
    printRows(vk, subject.combinations, rows, ubershader.movable(), asJson);
    return 0;
}

} // namespace vkconst
