"""Every chapter: a real window shows what headless mode saves."""

import math
from dataclasses import replace

from display import Display
from support import ChapterCase, fault
from vkcheck import read_ppm, write_ppm


class InWindow(ChapterCase):
    def expect(self, window, flags, size=""):
        self.render(self.cpu_device(), flags, size)
        saved = read_ppm(self.picture)
        write_ppm(self.picture, replace(saved, rgb=window.wait_until_showing(saved).rgb))

    def test_resize_minimize_keys_and_escape(self):
        plan = self.plan["window"]
        flags = plan.get("flags", "")
        before = self.cpu_device(), flags, plan.get("before", "")
        self.render(*before)  # which skips the test if the device lacks something
        window = Display(self).open(self.app, "--validate", *before, plan.get("app", ""))
        self.expect(window, flags)

        # At these sizes no straight edge lands on a pixel centre.
        window.do("windowsize", 320, 192)
        self.expect(window, flags, "--size 320x192")
        self.check(flags, "--size 320x192")

        window.do("windowminimize --sync")
        window.do("windowactivate --sync")
        window.do("windowsize", 448, 224)
        self.expect(window, flags, "--size 448x224")

        self.assertNotIn(plan["title"], window.do("getwindowname"))
        window.press(plan["key"])
        window.wait_for("the new title", lambda: plan["title"] in window.do("getwindowname"))
        self.expect(window, plan["then"], "--size 448x224")
        window.close()

    def test_the_picture_fills_a_hidpi_window(self):
        plan = self.plan["window"]
        flags = plan.get("flags", "")
        self.render(self.cpu_device(), flags)
        small = read_ppm(self.picture)
        size = f"--size {small.width * 2}x{small.height * 2}"
        window = Display(self).open(
            self.app, self.cpu_device(), flags, plan.get("app", ""), size, env=fault("hidpi")
        )

        def shows_it_twice_as_large():
            shot = window.screenshot()
            places = [(x, y) for y in range(0, small.height, 5) for x in range(0, small.width, 5)]
            return (
                shot
                and shot.width == small.width * 2
                and sum(math.dist(small.at(x, y), shot.at(2 * x, 2 * y)) > 40 for x, y in places)
                < len(places) / 25
            )

        window.wait_for("the picture to fill the window", shows_it_twice_as_large)
        window.close()

    def test_closes_after_the_frames_asked_for(self):
        flags = self.plan["window"].get("flags", "")
        self.run_program(
            self.app, "--validate --frames 12", self.cpu_device(), flags, env=Display(self).env
        )
        self.assertFalse(self.picture.exists())
