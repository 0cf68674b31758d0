"""A variant that hangs or crashes costs only itself. These run on the CPU, to spare a GPU."""

import subprocess
import time
from pathlib import Path

from support import VKCONST, fault, words

from .case import FAULTS, VkconstCase, statuses

SKIPS_ONE = ["ok", "skipped", "ok"]
ENDLESS = "--spec WORK=1,60000,2 --invocations 1048576 --time-limit 2"


class Recovery(VkconstCase):
    def test_a_slow_variant(self):
        for command in ("tune", "sweep"):
            report = self.report(command, FAULTS / "one_slow.comp", self.cpu_device(), ENDLESS)
            self.assertEqual(statuses(report), SKIPS_ONE)
            self.assertIn("past the limit of 2 s", report["variants"][1]["reason"])

    def test_a_variant_that_crashes_the_driver(self):
        job = (FAULTS / "crashes_driver.comp", self.lavapipe())
        said = self.run_once(*job, "--spec STRIDE=10000000", status=(0, 1))
        if "wrote" in said:
            self.lacks("unguarded-sharing", "this lavapipe checks the bounds of shared memory")
        self.assertIn("crashed", said)
        for command in ("tune", "sweep"):
            report = self.report(command, *job, "--spec STRIDE=1,10000000,0")
            self.assertEqual(statuses(report)[:2], SKIPS_ONE[:2])
            self.assertIn("crashed while it ran", report["variants"][1]["reason"])
            # The third reads its neighbour's value, so the reference has outlived the crash.
            self.assertEqual(statuses(report)[2], "wrong" if command == "tune" else "ok")

    def test_a_crash_among_parallel_compiles_finds_its_variant(self):
        shader = self.kernel("layout(binding = 0) writeonly buffer B { uint b[]; };", "b[i] = i;")
        flags = "--spec K=1,2,3,4,5,6,7,8,9,10"
        report = self.report("tune", shader, flags, env=fault("crash-compiling", result=4))
        self.assertEqual(statuses(report), ["ok"] * 3 + ["skipped"] + ["ok"] * 6)
        self.assertIn("crashed while it compiled", report["variants"][3]["reason"])

    def test_a_lost_device(self):
        shader = self.kernel("layout(binding = 0) writeonly buffer B { uint b[]; };", "b[i] = i;")
        # Each process loses it at once, so the search ends only if each gets further.
        lost = fault("vkQueueSubmit", first=1, result=-4)
        report = self.report("tune", shader, "--spec K=1,2,3", env=lost, status=1)
        self.assertEqual(statuses(report), ["skipped"] * 3)

    def test_the_engine_does_not_outlive_the_command(self):
        flags = f"{self.cpu_device()} --spec WORK=60000 --invocations 1048576"
        command = words(VKCONST, "tune", FAULTS / "one_slow.comp", flags)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            process.stderr.readline()  # it has been working for a while
            engine = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip()
            self.assertTrue(engine.isdigit())
            process.kill()
            started = time.monotonic()
            process.stderr.read()  # the engine has this pipe too
            self.assertLess(time.monotonic() - started, 30)
