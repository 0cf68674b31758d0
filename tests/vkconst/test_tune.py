import json
import signal
import struct
import subprocess

from support import VKCONST, fault, words

from .case import VkconstCase
from .test_inputs import floats

# STEP above 1 skips terms, which is quicker and wrong. WASTE only takes time.
SUMS = """#version 460
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int STEP = 1;
layout(constant_id = 2) const int WASTE = 1;
layout(binding = 0) readonly buffer Terms { float terms[]; };
layout(binding = 1) buffer Sums { float sums[]; };
void main() {
    float sum = 0;
    for (int i = 0; i < terms.length(); i += STEP) sum += terms[i];
    for (int i = 0; i < WASTE; ++i) sum = max(sum, sin(sum + i));
    if (gl_GlobalInvocationID.x < sums.length()) sums[gl_GlobalInvocationID.x] += sum;
}"""
JOB = "tune sums.comp --buffer terms=terms.bin --invocations 1000"


class Tune(VkconstCase):
    def setUp(self):
        super().setUp()
        self.write("sums.comp", SUMS)
        self.write("terms.bin", floats([1] * 64))
        self.write("sums.bin", floats([64] * 1000))

    def tune(self, *flags, status=0):
        return self.report(*flags, "--validate", status=status)

    def test_a_quick_wrong_variant_never_wins_and_an_illegal_one_is_skipped(self):
        flags = "--expect sums=sums.bin --spec STEP=8,1 --spec 0=100000,16"
        report = self.tune(JOB, flags)
        self.assertEqual(report["best"]["constants"], {"STEP": 1, "0": 16})
        self.assertEqual(list(report["best"]["constants"]), ["STEP", "0"])
        skipped, wrong, _, right = report["variants"]
        self.assertEqual(
            [v["status"] for v in report["variants"]], ["skipped", "wrong", "skipped", "ok"]
        )
        self.assertIn("workgroup would be", skipped["reason"])
        self.assertIn("byte 0 has 8, not 64", wrong["reason"])
        self.assertGreater(right["gpu_ms"], 0)

    def test_the_faster_of_the_right_variants_wins(self):
        for microseconds_a_group, winner in [(5, 64), (-5, 8)]:
            clock = fault("counting-clock", result=microseconds_a_group)
            said = self.run_program(
                VKCONST,
                JOB,
                self.cpu_device(),
                "--buffer sums=sums.bin --spec 0=16,8,64,32",
                env=clock,
            )
            self.assertRegex(said, rf"best: 0={winner}\b")

    def test_every_trial_starts_from_the_same_inputs(self):
        report = self.tune(JOB, "--buffer sums=sums.bin --spec 0=8,16,32")
        self.assertEqual({v["status"] for v in report["variants"]}, {"ok"})
        self.assertIn("0=8, is the reference", " ".join(report["notes"]))

    def test_with_nothing_to_vary_the_defaults_win(self):
        self.assertIn("best: the defaults", self.run_program(VKCONST, JOB))

    def test_no_right_variant_is_a_failure(self):
        report = self.tune(JOB, "--expect sums=sums.bin --spec STEP=2,4", status=1)
        self.assertIsNone(report["best"])

    def test_an_image_kernel_is_timed_without_bounds_checks_or_a_note_says_so(self):
        image = "layout(binding = 0, r32f) writeonly uniform image2D picture;"
        shader = self.kernel(image, "imageStore(picture, ivec2(i, 0), vec4(i));")
        said = self.vkconst("tune", shader, "--size 64x1", env=fault("trace"))
        self.assertNotEqual("images unchecked" in said, "include bounds checks" in said)

    def test_no_variant_is_listed_as_faster_than_the_best(self):
        report = self.tune(JOB, "--spec WASTE=40,20,60,21,22")
        self.assertEqual(report["best"]["gpu_ms"], min(v["gpu_ms"] for v in report["variants"]))

    def test_where(self):
        flags = "--spec 0=8,16 --spec WASTE=1,2,3 --where 'ID0 * WASTE <= 24' --where 'WASTE != 2'"
        flags += " --buffer-size sums=4000"
        self.assertEqual(
            [tuple(v["constants"].values()) for v in self.tune(JOB, flags)["variants"]],
            [(8, 1), (8, 3), (16, 1)],
        )
        many = ",".join(map(str, range(1, 258)))
        for flags, cause in [
            ("--where 'WASTE <'", "--where 'WASTE <'"),
            ("--where 'WAIST < 2'", "The shader has:"),
            ("--where 'true); }'", "one GLSL expression"),
            ("--where 'WASTE > 5'", "leaves none"),
            (f"--spec 0={many} --spec STEP={many}", "past the limit of 65536"),
        ]:
            self.assertIn(cause, self.vkconst(JOB, flags, status=2))

    def test_results_are_compared_by_their_types(self):
        self.write(
            "mixed.comp",
            """#version 460
            layout(constant_id = 0) const int WHICH = 0;
            struct Cell { vec2 near; uint count; };
            layout(binding = 0) buffer Cells { Cell cells[]; };
            void main() {
                cells[0] = Cell(vec2(0), 0);
                cells[1].near = vec2(WHICH == 1 ? 1.00001 : 1, WHICH == 2 ? 2.1 : 2);
                cells[1].count = WHICH == 3 ? 1000000001 : 1000000000;
                if (WHICH == 4) cells[0].near.x = uintBitsToFloat(0x7fc00000);
            }""",
        )
        self.write("cells.bin", bytes(16) + struct.pack("ffI4s", 1, 2, 10**9, b"junk"))
        report = self.tune("tune mixed.comp --spec WHICH=0,1,2,3,4 --expect cells=cells.bin")
        self.assertEqual([v["status"] for v in report["variants"]], ["ok"] * 2 + ["wrong"] * 3)

    def test_small_values_are_judged_at_their_own_scale(self):
        self.write("terms.bin", floats([1e-8] * 64))
        self.write("sums.bin", floats([64e-8] * 1000))
        for reference in ("--expect sums=sums.bin", "--buffer-size sums=4000"):
            report = self.tune(JOB, reference, "--spec STEP=1,2 --spec WASTE=0")
            self.assertEqual([v["status"] for v in report["variants"]], ["ok", "wrong"])

    def test_stopped_it_reports_what_it_has(self):
        many = ",".join(map(str, range(1, 5000)))
        command = words(VKCONST, JOB, f"{self.cpu_device()} --json --spec", f"WASTE={many}")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.folder, text=True, **pipes) as process:
            next(line for line in process.stderr if "tuning" in line and " 0 of" not in line)
            process.send_signal(signal.SIGINT)
            report = json.loads(process.communicate()[0])
        self.assertEqual(process.returncode, 130)
        self.assertEqual(report["best"]["status"], "ok")
        self.assertIn(f"stopped after {len(report['variants'])} of 4999", report["notes"][0])
