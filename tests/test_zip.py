"""The Windows zip, unpacked away from the build and run in a fresh Wine prefix."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from display import Display
from support import BUILD, ROOT, ChapterCase, skip_if_left_out
from vkcheck import read_ppm, write_ppm


class Zip(ChapterCase):
    def test_it_runs_by_itself(self):
        skip_if_left_out("vkconst")
        self.run_program("cpack -B . --config", BUILD / "CPackConfig.cmake")
        (archive,) = self.folder.glob("*.zip")
        away = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.unpack_archive(archive, away / "é 字")
        (programs,) = away.glob("*/*/bin")
        built = {app.parent.name for app in BUILD.glob("p[0-9]*/app.exe")}
        self.assertEqual({exe.stem for exe in programs.glob("*.exe")}, {*built, "vkconst"})

        display = Display(self)
        env = {**display.env, "WINEPREFIX": away / "prefix", "WINEPATH": None, "LOCALAPPDATA": None}
        self.addCleanup(self.run_program, "wineserver --wait", env=env)
        with (self.folder / "wineboot.log").open("w") as log:
            self.run_program("wineboot --init", env=env, stdout=log)
        for name in built:  # each finds its DLLs
            self.assertIn("--headless", self.run_program(programs / name, "--help", env=env))
        shader = ROOT / "docs/examples/rings.frag"
        self.assertIn("RINGS", self.run_program(programs / "vkconst", "reflect", shader, env=env))

        self.app = programs / "p21-specconst"
        self.render(env=env)
        self.assertIn("OK", self.check())
        cached = [os.path.relpath(path, away) for path in away.glob("prefix/drive_c/**/vkmini/*")]
        self.assertRegex(str(cached), re.escape("AppData/Local/vkmini/spirv"))

        window = display.open(self.app, "--validate", env=env)
        window.wait_until_showing(read_ppm(self.picture))
        window.do("windowsize", 448, 224)
        self.render("--size 448x224", env=env)
        write_ppm(self.picture, window.wait_until_showing(read_ppm(self.picture)))
        self.assertIn("OK", self.check("--size 448x224"))
        window.close()
        self.assertNotIn("Validation Error", window.process.log.read_text())
