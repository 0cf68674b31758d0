"""Windows on a real Wayland compositor, with one and with two pixels to a unit."""

import math
import os
import subprocess
import tempfile
from pathlib import Path

from display import wait_for
from png_files import decode_rgba
from support import BUILD, ROOT, Case, launch
from vkcheck import read_ppm

# Debian 12's GLFW is either for X11 or for Wayland, so scripts/test unpacks the second one here.
WAYLAND_GLFW = ROOT / ".stacks/glfw-wayland"
WIDTH, HEIGHT = 416, 300  # of the windows


class Wayland(Case):
    def start(self, *command):
        argv, env = launch(command, self.env)
        log = self.folder / f"{Path(argv[0]).name}.log"
        with log.open("w") as file:
            process = subprocess.Popen(argv, env=env, cwd=self.folder, stdout=file, stderr=file)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process, log

    def open_display(self, scale):
        if os.environ["VKMINI_GLFW"].startswith("3.4"):
            self.lacks("headless-Wayland", "GLFW 3.4 crashes with no keyboard or mouse")
        sockets = Path(self.enterContext(tempfile.TemporaryDirectory()))  # their path must be short
        self.env = {"XDG_RUNTIME_DIR": sockets, "WAYLAND_DISPLAY": "own", "DISPLAY": None}
        self.env["XDG_SESSION_TYPE"] = "wayland"
        self.start(
            "weston --backend=headless-backend.so --use-pixman --no-config",
            f"--debug --socket=own --width=560 --height=480 --scale={scale}",
        )
        wait_for("the compositor", (sockets / "own").exists)
        if os.environ["VKMINI_GLFW"].startswith("3.3"):
            if not WAYLAND_GLFW.exists():
                self.lacks("Wayland-GLFW", "scripts/test unpacks it")
            self.env["LD_LIBRARY_PATH"] = next(WAYLAND_GLFW.glob("usr/lib/*"))

    def window_on_screen(self, background):
        """Its rows of pixels. The compositor chooses the place, so look for the background."""
        self.run_program("weston-screenshooter", env={**self.env, "XDG_PICTURES_DIR": self.folder})
        (shot,) = self.folder.glob("wayland-screenshot*.png")
        file = shot.replace(self.folder / "shot.png").read_bytes()
        rows = [[tuple(p[:3]) for p in row] for row in decode_rgba(file, expected_type=file[25])]
        edges = [y for y, row in enumerate(rows) if row.count(background) >= WIDTH]
        if not edges:
            return []
        left, width = rows[edges[0]].index(background), rows[edges[0]].count(background)
        return [row[left : left + width] for row in rows[edges[0] : edges[-1] + 1]]

    def wait_until_showing(self, chapter, scale, zoom, tolerance, share_off):
        """The window must be the headless picture, with `zoom` pixels for each of its own."""
        size = f"--size {WIDTH * scale // zoom}x{HEIGHT * scale // zoom}"
        app = [BUILD / chapter / "app", "--validate", self.cpu_device()]
        self.run_program(*app, "--headless out.ppm", size)
        expected = read_ppm(self.folder / "out.ppm")
        places = [(x, y) for y in range(expected.height) for x in range(expected.width)]
        window, log = self.start(*app, f"--size {WIDTH}x{HEIGHT}")

        def shows_it():
            status, said = window.poll(), log.read_text()
            if "no Vulkan driver can" in said:
                self.lacks("Wayland-driver", "this one was built without")
            self.assertIsNone(status, said)
            rows = self.window_on_screen(tuple(expected.at(0, 0)))
            if len(rows) != HEIGHT * scale or len(rows[0]) != WIDTH * scale:
                return False
            off = (math.dist(expected.at(x, y), rows[y * zoom][x * zoom]) for x, y in places)
            return sum(distance > tolerance for distance in off) <= len(places) * share_off

        wait_for(f"the picture of {chapter}", shows_it)
        window.terminate()
        window.wait()

    def check_scale(self, scale):
        self.open_display(scale)
        # One stretches, so it uses every pixel of the display. The other's layout is fixed.
        self.wait_until_showing("p21-specconst", scale, zoom=1, tolerance=2, share_off=0)
        self.wait_until_showing("p26-capabilities", scale, zoom=scale, tolerance=40, share_off=0.04)

    def test_scale_1(self):
        self.check_scale(1)

    def test_scale_2(self):
        self.check_scale(2)
