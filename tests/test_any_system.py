"""What differs by system, through vkconst and a chapter: names, bytes and the cache folder."""

import json
import os
import shutil
import subprocess

from support import BUILD, ROOT, VKCONST, ChapterCase, launch

FOLDER = "é 字 ж 😀"


class AnySystem(ChapterCase):
    def setUp(self):
        super().setUp()
        self.inputs = self.folder / FOLDER
        self.write(f"{FOLDER}/färg.glsl", "#define COLOR vec4(vec3(10, 13, 26) / 255.0, 1)\r\n")
        self.write(
            f"{FOLDER}/影.frag",
            """#version 460
            #include "färg.glsl"
            layout(constant_id = 0) const int N = 10;
            layout(location = 0) out vec4 pixel;
            void main() { if (N == 10) pixel = COLOR; else pixel = vec4(1); }""",
        )
        self.shader = f"'{FOLDER}/影.frag'"

    def bytes_printed(self, flags):
        argv, env = launch([VKCONST, flags], {})
        return subprocess.run(
            argv, env=env, cwd=self.folder, capture_output=True, check=True
        ).stdout

    def test_names_outside_ascii_are_read_written_and_printed(self):
        (entry,) = json.loads(self.bytes_printed(f"reflect --json {self.shader}"))["entry_points"]
        self.assertEqual(entry["stage"], "fragment")
        for ending in ("ppm", "png"):
            flags = f"render {self.shader} --validate --size 2x1 --headless '{FOLDER}/絵.{ending}'"
            self.assertIn(f"絵.{ending}", self.run_program(VKCONST, flags))
        # These three bytes are a line feed, a carriage return, and the end of a text file.
        self.assertEqual(
            (self.inputs / "絵.ppm").read_bytes()[-15:], b"\n2 1\n255\n" + b"\n\r\x1a" * 2
        )
        said = self.run_program(VKCONST, f"compare '{FOLDER}/絵.ppm' '{FOLDER}/絵.png'")
        self.assertIn("difference 0", said)
        self.assertIn("無.frag", self.run_program(VKCONST, "reflect 無.frag", status=1))

    def test_a_header_and_its_depfile_from_a_folder(self):
        shutil.copy(ROOT / "docs/examples/rings.frag", self.inputs)
        self.run_program(VKCONST, f"header '{FOLDER}' -o ü.hpp --depfile ü.d")
        self.assertIn("RINGS", (self.folder / "ü.hpp").read_text())
        self.assertIn("/färg.glsl", (self.folder / "ü.d").read_text())

    def test_standard_output_takes_bytes_as_they_are(self):
        flags = f"freeze {self.shader} --spec N=10 -o"
        self.run_program(VKCONST, flags, "f.spv")
        module = (self.folder / "f.spv").read_bytes()
        self.assertIn(b"\n", module)
        self.assertEqual(self.bytes_printed(f"{flags} -"), module)

    def test_check(self):
        for name in ("cube.vert", "rings.frag"):
            self.write(f"計/絵 {name}", (ROOT / "docs/examples" / name).read_text())
        self.assertIn("2 accepted", self.run_program(VKCONST, "check 計 --accept"))
        self.write("計/絵 rings.frag", (ROOT / "docs/examples/cube.frag").read_text())
        self.assertIn("1 changed, 1 ok", self.run_program(VKCONST, "check 計", status=1))

    def test_a_run_that_hangs_is_ended(self):
        slow = ROOT / "tests/shaders/faults/one_slow.comp"
        shutil.copy(slow, self.folder)
        flags = f"{self.cpu_device()} --spec WORK=60000,1 --invocations 1048576 --time-limit 3"
        said = self.run_program(VKCONST, "tune one_slow.comp", flags)
        self.assertRegex(said, "(?s)WORK=60000: it ran past the limit.*best: WORK=1")

    def test_sweep_and_tune(self):
        said = self.run_program(VKCONST, f"sweep {self.shader} --spec N=10,11 --headless s.png")
        self.assertRegex(said, r"(?s)\b10\b.*\b11\b")
        self.write(
            "k.comp",
            """#version 460
            layout(local_size_x_id = 0) in;
            layout(binding = 0) buffer B { uint b[]; };
            void main() { b[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x; }""",
        )
        report = json.loads(self.bytes_printed("tune k.comp --spec 0=8,16 --invocations 64 --json"))
        self.assertEqual([variant["status"] for variant in report["variants"]], ["ok", "ok"])

    def test_a_cache_file_in_a_folder_outside_ascii(self):
        app, flags = BUILD / "p23-pipelinecache/app", f"--variants 2 --cache-dir '{FOLDER}/蔵'"
        self.assertIn("absent", self.run_program(app, "--headless", flags))
        self.assertIn("loaded", self.run_program(app, "--headless", flags))
        (file,) = self.inputs.glob("蔵/*.vkcache")
        self.assertIn(
            "would load it",
            self.run_program(VKCONST, "cache", os.path.relpath(file, self.folder).join("''")),
        )
