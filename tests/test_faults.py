"""What lavapipe never does by itself, injected by faults.cpp.

Each fault must end in the right picture, or in status 1 with a message. Validation is on, and its
reports include every object that was not destroyed.
"""

import itertools
import re
import subprocess
from pathlib import Path

from display import Display
from support import ALWAYS, BUILD, MOLTENVK, ChapterCase, environment, fault, hidden, words
from vkcheck import read_ppm

TIMEOUT, SUBOPTIMAL = 2, 1000001003
NO_HOST_MEMORY, NO_DEVICE_MEMORY, INITIALIZATION_FAILED, DEVICE_LOST = -1, -2, -3, -4
SURFACE_LOST, OUT_OF_DATE = -1000000000, -1000001004


class FaultCase(ChapterCase):
    def setUp(self):
        super().setUp()
        self.on_cpu = f"--validate {self.cpu_device()}"

    def expect_error(self, message, *flags, env):
        output = self.run_program(self.app, self.on_cpu, *flags, status=1, env=env, timeout=60)
        self.assertIn("injected", output)
        self.assertRegex(output, f"(?s)error: .*{message}")
        self.assertNotIn("validation:", output)


class InWindow(FaultCase):
    def test_recovery(self):
        display = Display(self)
        self.render(self.cpu_device(), "--size 320x192")
        expected = read_ppm(self.picture)
        for name, first, last, result in [
            ("vkAcquireNextImageKHR", 1, 3, OUT_OF_DATE),
            ("vkAcquireNextImageKHR", 2, 4, SUBOPTIMAL),
            ("vkAcquireNextImageKHR", 1, 2, TIMEOUT),
            ("vkQueuePresentKHR", 1, 3, OUT_OF_DATE),
            ("vkQueuePresentKHR", 1, ALWAYS, SUBOPTIMAL),
            ("no-area", 1, 5, 0),
            ("srgb-only", 1, ALWAYS, 0),
        ]:
            with self.subTest(name=name, result=result):
                window = display.open(self.app, self.on_cpu, env=fault(name, first, last, result))
                window.do("windowsize", 320, 192)
                window.wait_until_showing(expected)
                window.close()
                self.assertIn("injected", window.process.log.read_text())

    def test_a_rotated_display_is_left_to_turn_the_picture(self):
        env = Display(self).env | fault("rotated")
        said = self.run_program(self.app, self.on_cpu, "--frames 5", env=env)
        self.assertEqual(set(re.findall(r"with transform (\d+)", said)), {"1"})

    def test_a_surface_that_never_has_an_area_can_still_be_closed(self):
        window = Display(self).open(self.app, self.on_cpu, env=fault("no-area"))
        window.wait_for("the fault", lambda: "injected" in window.process.log.read_text())
        window.close()

    def test_errors(self):
        display = Display(self)
        for name, call, result, message in [
            ("vkAcquireNextImageKHR", 3, SURFACE_LOST, "surface was lost"),
            ("vkQueuePresentKHR", 3, SURFACE_LOST, "surface was lost"),
            ("surface-lost", 1, SURFACE_LOST, "surface was lost"),
            ("vkAcquireNextImageKHR", 3, DEVICE_LOST, "device was lost"),
            ("vkQueueSubmit2", 3, DEVICE_LOST, "device was lost"),
            ("vkWaitForFences", 3, DEVICE_LOST, "device was lost"),
        ]:
            with self.subTest(name=name, result=result):
                self.expect_error(message, env=display.env | fault(name, call, ALWAYS, result))


class Headless(FaultCase):
    def test_errors(self):
        for name, result, message in [
            ("vkQueueSubmit", DEVICE_LOST, "device was lost"),
            ("vkWaitForFences", DEVICE_LOST, "device was lost"),
            ("old-device", 0, "lacks Vulkan 1.3"),
            ("no-queue", 0, "no queue that draws"),
        ]:
            self.expect_error(message, "--headless", env=fault(name, result=result))
            self.assertFalse(self.picture.exists())

    def test_a_portability_driver_gets_the_features_that_it_has(self):
        said = self.render(env=fault("enabled") | hidden(*MOLTENVK))
        for name in ("VK_KHR_portability_subset", "mutableComparisonSamplers", "triangleFans"):
            self.assertIn(f"on: {name}\n", said)
        self.assertNotIn("on: pointPolygons", said)

    def test_a_long_wait_is_explained(self):
        said = self.render(env=fault("slow", 1, 1, 2500))
        self.assertIn("working: the first frame, for which the driver may be compiling", said)

    def test_a_cache_that_the_driver_refuses_or_reads_in_part(self):
        for chapter, flags in [("p23-pipelinecache", ""), ("p29-stutter", "--strategy warm")]:
            self.app = BUILD / chapter / "app"
            flags = [flags, "--variants 2 --size 32x16 --cache-dir", chapter]
            self.assertIn("injected", self.render(*flags, env=fault("cache-incomplete", 1, 2)))
            right = self.picture.read_bytes()
            self.assertIn("cache: loaded", self.render(*flags))
            refusal = fault("cache-refused", result=INITIALIZATION_FAILED)
            self.assertIn("cache: rejected", self.render(*flags, env=refusal))
            self.assertEqual(self.picture.read_bytes(), right)


class OutOfMemory(FaultCase):
    def fail_each_creation(self, chapter, flags, env=None):
        """Fails the first creation call, then the second, until a run has no such call left."""
        command = words(BUILD / chapter / "app", self.on_cpu, flags)
        self.run_program(*map(Path, command), env=env)
        right = self.picture.exists() and self.picture.read_bytes()
        for call in itertools.count(1):
            self.picture.unlink(missing_ok=True)
            result = NO_HOST_MEMORY if call % 2 else NO_DEVICE_MEMORY
            run = subprocess.run(
                command,
                env=environment((env or {}) | fault("creation", call, call, result)),
                cwd=self.folder,
                capture_output=True,
                text=True,
                timeout=60,
                check=False,
            )
            context = f"{chapter}, call {call}:\n{run.stderr}"
            self.assertNotIn("validation:", run.stderr, context)
            if run.returncode == 0:
                self.assertEqual(
                    self.picture.exists() and self.picture.read_bytes(), right, context
                )
            else:
                self.assertEqual(run.returncode, 1, context)
                self.assertIn("out of memory", run.stderr, context)
            if "injected" not in run.stderr:
                self.assertGreater(call, 10)
                return

    def test_in_a_window(self):
        self.lavapipe()  # SwiftShader gets an X error if its swapchain ends before the first frame
        self.fail_each_creation("p22-pushconst", "--frames 3 --large-block ubo", Display(self).env)

    def test_with_threads_and_a_cache(self):
        self.fail_each_creation("p23-pipelinecache", "--headless --variants 3 --size 24x8")

    def test_with_textures_and_a_library(self):
        self.fail_each_creation("p25-blendmodes", "--headless --mode xor --size 24x16")

    def test_with_compute_and_timers(self):
        self.fail_each_creation("p28-workgroups", "--headless --radius 0 --image 8x8 --size 8x8")
