"""Windows on a real Wayland compositor, with one and with two pixels to a unit."""

import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

from display import wait_for
from png_files import decode_rgba
from support import BUILD, ROOT, VKCONST, Case, launch
from vkcheck import read_ppm

# Debian 12's GLFW is either for X11 or for Wayland, so scripts/test unpacks the second one here.
WAYLAND_GLFW = ROOT / ".stacks/glfw-wayland"
WIDTH, HEIGHT = 416, 300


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
        sockets = Path(self.enterContext(tempfile.TemporaryDirectory()))  # their path must be short
        self.env = {"XDG_RUNTIME_DIR": sockets, "WAYLAND_DISPLAY": "own", "DISPLAY": None}
        self.env["XDG_SESSION_TYPE"] = "wayland"
        self.start(
            "weston --backend=headless-backend.so --use-pixman --shell=kiosk-shell.so --no-config",
            f"--debug --socket=own --width={WIDTH} --height={HEIGHT} --scale={scale}",
        )
        wait_for("the compositor", (sockets / "own").exists)
        if os.environ["VKMINI_GLFW"].startswith("3.3"):
            if not WAYLAND_GLFW.exists() and not os.environ.get("VKMINI_NO_SKIPS"):
                self.skipTest("GLFW 3.3 needs its Wayland build, which scripts/test unpacks")
            self.env["LD_LIBRARY_PATH"] = next(WAYLAND_GLFW.glob("usr/lib/*"))

    def screenshot(self):
        self.run_program("weston-screenshooter", env={**self.env, "XDG_PICTURES_DIR": self.folder})
        (shot,) = self.folder.glob("wayland-screenshot*.png")
        return shot.replace(self.folder / "shot.png")

    def wait_until_showing(self, chapter, shows, *flags):
        app, log = self.start(BUILD / chapter / "app", "--validate --device llvmpipe", *flags)

        def while_running():
            self.assertIsNone(app.poll(), log.read_text())
            return shows(self.screenshot())

        wait_for(f"the picture of {chapter}", while_running)
        app.terminate()
        app.wait()

    def check_scale(self, scale):
        self.open_display(scale)
        size = f"--size {WIDTH * scale}x{HEIGHT * scale}"
        self.run_program(BUILD / "p21-specconst/app", "--device llvmpipe --headless p21.ppm", size)
        self.run_program(BUILD / "p26-capabilities/app", "--device llvmpipe --headless p26.ppm")

        def is_p21(shot):  # it stretches, so it has every pixel of the display
            flags = "p21.ppm --tolerance 1"
            said = self.run_program(VKCONST, "compare", shot, flags, status=(0, 1))
            return re.search("^match", said, re.MULTILINE)

        def is_p26(shot):  # its layout is fixed, so it is zoomed
            small, file = read_ppm(self.folder / "p26.ppm"), shot.read_bytes()
            rows = decode_rgba(file, expected_type=file[25])
            places = [(x, y) for y in range(0, HEIGHT, 5) for x in range(0, WIDTH, 5)]
            off = (math.dist(small.at(x, y), rows[y * scale][x * scale][:3]) for x, y in places)
            return sum(distance > 40 for distance in off) < len(places) / 25

        self.wait_until_showing("p21-specconst", is_p21, f"--size {WIDTH}x{HEIGHT}")
        self.wait_until_showing("p26-capabilities", is_p26)

    def test_scale_1(self):
        self.check_scale(1)

    def test_scale_2(self):
        self.check_scale(2)
