"""vkconst check, with planted faults in the example project."""

import json
import os
import shutil

from support import BUILD, ROOT, code_blocks, hidden

from .case import FAULTS, VkconstCase

VARYINGS = "{}) in vec2 surfaceUv;\nlayout(location = {}"
RESULT = "layout(binding = 0) writeonly buffer B { float b[]; };"


class CheckCase(VkconstCase):
    def check(self, *flags, status=0, **options):
        return {
            job["name"]: job
            for job in self.report("check", *flags, status=status, **options)["jobs"]
        }

    def failures(self, *flags):
        """The status and the reasons of each job that fails."""
        jobs = self.check(*flags, status=1)
        return {
            n: f"{job['status']}: {' '.join(job['reasons'])}"
            for n, job in jobs.items()
            if job["fails"]
        }

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def stored(self):
        return {file: file.read_bytes() for file in self.folder.glob("expected/**/*.*")}


class ExampleProject(CheckCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "docs/examples", self.folder, dirs_exist_ok=True)

    def test_the_pages_commands(self):
        script = self.write("page.sh", "".join(code_blocks("docs/checking.md", "sh")))
        said = self.run_program("bash -e", script, env={"PATH": f"{BUILD}:{os.environ['PATH']}"})
        self.assertRegex(said, r"(?s)5 ok.*4 ok.*changed +surface\s+color: .*failed, as it should")
        self.assertTrue((self.folder / "vkconst-differences/surface.difference.png").exists())

    def test_what_lavapipe_accepted_in_format_1_passes_here(self):
        shutil.copytree(ROOT / "tests/stored/check-format-1", self.folder, dirs_exist_ok=True)
        before = self.stored()
        self.assertEqual([job["status"] for job in self.check("--validate").values()], ["ok"] * 4)
        self.check("--accept")
        self.assertEqual(self.stored(), before)

    def test_accepting_again_gives_the_same_bytes(self):
        self.check("--accept")
        first = self.stored()
        shutil.rmtree(self.folder / "expected")
        self.check("--accept")
        self.assertEqual(self.stored(), first)

    def test_planted_faults(self):
        self.check("--accept")
        for name, old, new, job, report in [
            (
                "rings.frag",
                "vec3(1.0)",
                "vec3(0.97)",
                "rings",
                "changed: RINGS=1 .*pixel: .*differ",
            ),
            (
                "surface.frag",
                "surfaceUv.x)",
                "surfaceUv.y)",
                "surface",
                "changed: material .location 1.: ",
            ),
            ("surface.frag", "sqrt(look", "sqrt(-look", "surface", "unproven: .*NaN"),
            ("surface.frag", "sqrt(look.r", "sqrt(1 - look.r", "surface", "changed: material"),
            ("cube.frag", VARYINGS.format(0, 1), VARYINGS.format(1, 0), "cube", "error: .*light"),
            (
                "product.comp",
                "k) < side ? left",
                "k) < side - 1 ? left",
                "product",
                r"changed: .*result\[\]: .*was",
            ),
            (
                "vkconst.toml",
                "RINGS = [1, 4]",
                "RINGS = [1, 5]",
                "rings",
                "(?s)changed: .*new.*gone",
            ),
            (
                "rings.frag",
                "void main",
                "viod main",
                "rings",
                r"(?s)error: vkconst.toml:1: .*rings.frag:\d+",
            ),
        ]:
            with self.subTest(new):
                self.edit(name, old, new)
                failures = self.failures("--job", job)
                self.edit(name, new, old)
                self.assertRegex(failures[job], report)
        self.check()
        self.assertEqual(list(self.folder.glob("vkconst-differences/*")), [])

    def test_a_damaged_or_missing_result_never_passes(self):
        self.check("--accept --job cube")
        file, picture = (self.folder / f"expected/cube.check.{end}" for end in ("json", "png"))
        text, pixels = file.read_bytes(), picture.read_bytes()
        thinned = json.loads(text)
        del thinned["variants"]["defaults"]["tame"]
        for path, content, cause in [
            (file, None, "there is no"),
            (file, text[:-40], "damaged"),
            (file, b"{}", "damaged"),
            (file, json.dumps(thinned), "has been edited"),
            (file, text.replace(b'"format": 1', b'"format": 2'), "has format 2"),
            (picture, None, "damaged"),
            (picture, pixels[:-40], "damaged"),
        ]:
            with self.subTest(cause):
                path.unlink() if content is None else self.write(path, content)
                self.assertRegex(self.failures("--job cube")["cube"], f"error: .*{cause}")
                self.check("--accept --job cube", status=1 if "format" in cause else 0)
                self.write(file, text)
                self.write(picture, pixels)
        self.write(file, b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
        self.check("--job cube")


class Folder(CheckCase):
    def test_each_bool_is_flipped_by_itself(self):
        (self.folder / "sub").mkdir()
        shutil.copy(FAULTS / "hidden_switch.frag", self.folder / "sub/a b.frag")
        self.assertEqual(list(self.check(". --accept")), ["sub/a b.frag"])
        stored = json.loads((self.folder / "expected/sub/a b.frag.check.json").read_text())
        self.assertEqual(sorted(name.count("true") for name in stored["variants"]), [0, 1, 1, 1])

    def test_what_proves_nothing_is_not_accepted(self):
        for body, why in [
            ("", "writes nothing"),
            ("b[i] = 1;", "same value"),
            ("b[i] = uintBitsToFloat(0x7fc00000u + i);", "NaN"),
        ]:
            self.kernel(RESULT, body)
            self.assertRegex(self.failures(". --accept")["k.comp"], f"unproven: .*{why}")
            self.assertEqual(self.stored(), {})
        self.check(". --accept --allow-flat")
        self.check(". --allow-flat")

    def test_values_past_white_and_tiny_ones_are_seen(self):
        for scale in ("1000.0", "1e-6"):
            source = f"""#version 460
                layout(location = 0) in vec2 uv; layout(location = 0) out vec2 o;
                void main() {{ o = (uv + 1.0) * {scale}; }}"""
            self.write("s.frag", source)
            self.check(". --accept")
            self.edit("s.frag", "+ 1.0", "+ 1.1")
            self.assertRegex(self.failures(".")["s.frag"], "changed: o: ")

    def test_changes_that_one_plain_draw_would_miss(self):
        vertex = """#version 460
            layout(binding = 0) readonly buffer B { vec4 shifts[]; };
            layout(location = 0) out vec4 shade;
            const float corners[6] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6};
            void main() {
                gl_Position = shade = shifts[gl_InstanceIndex] + corners[gl_VertexIndex];
                gl_PointSize = 4;
            }"""
        fragment = """#version 460
            layout(location = 0) in vec2 uv;
            layout(location = 0) out vec2 a; layout(location = 1) out vec2 b;
            void main() { a = uv; b = uv.yx; gl_FragDepth = 0.99 + 0.005 * uv.x; }"""
        self.write("s.vert", vertex)
        self.write("s.frag", fragment)
        self.write(
            "m.vert",
            "#version 460\nlayout(location = 0) in mat2 m;\n"
            "void main() { gl_Position = m[0].xyxy; }",
        )
        self.check(". --accept --validate")
        for name, old, new in [
            ("s.vert", "[gl_InstanceIndex]", "[0]"),
            ("s.vert", "0.6}", "0.7}"),
            ("s.vert", "Size = 4", "Size = 5"),
            ("s.vert", "location = 0", "location = 3"),
            ("m.vert", "m[0]", "transpose(m)[0]"),
            ("s.frag", "location = 1", "location = 2"),
            ("s.frag", "0.005 * uv.x", "0.005 * uv.y"),
        ]:
            with self.subTest(new):
                self.edit(name, old, new)
                jobs = self.check(". --job", name, status=(0, 1))
                self.edit(name, new, old)
                self.assertEqual(jobs[name]["status"], "changed")

    def test_another_job_files_result_is_not_written_over(self):
        for name in ("one", "two"):
            self.write(f"{name}.toml", f"[job.x]\nshaders = '{ROOT}/docs/examples/rings.frag'")
        self.check("one.toml --accept")
        self.assertIn("belongs to one.toml", self.failures("two.toml --accept")["x"])

    def test_a_missing_store_of_zero_is_seen(self):
        self.kernel(RESULT, "b[i] = i;")
        self.check(". --accept")
        self.kernel(RESULT, "if (i > 0) b[i] = i;")
        self.assertIn("number 0 is unwritten, and was 0", self.failures(".")["k.comp"])

    def test_a_skipped_job_fails_only_if_it_had_been_accepted(self):
        shutil.copy(ROOT / "docs/examples/rings.frag", self.folder)
        self.kernel(RESULT, "b[i] = float(double(i) / 3.0lf);")
        lacking = {"env": hidden("shaderFloat64")}
        jobs = self.check(". --accept", **lacking)
        self.assertEqual(
            (jobs["k.comp"]["status"], jobs["rings.frag"]["status"]), ("skipped", "ok")
        )
        self.assertIn("lacks shaderFloat64", jobs["k.comp"]["reasons"][0])
        self.assertIn(
            "nothing was checked", self.vkconst("check . --job k.comp", status=1, **lacking)
        )
        self.write("expected/k.comp.check.json", "")
        self.assertTrue(self.check(".", status=1, **lacking)["k.comp"]["fails"])

    def test_a_hang_does_not_stop_the_others(self):
        self.write("a.comp", (FAULTS / "one_slow.comp").read_text())
        shutil.copy(ROOT / "docs/examples/rings.frag", self.folder)
        jobs = "[job.slow]\nshaders = 'a.comp'\nspec = { WORK = 60000 }\ninvocations = 1048576\n"
        self.write(
            "vkconst.toml", jobs + "time-limit = 1\n[job.'a/../b|c']\nshaders = 'rings.frag'"
        )
        said = self.vkconst("check --accept --markdown", self.cpu_device(), status=1)
        self.assertRegex(said, r"(?s)\| slow \| error \|.*\| a/\.\./b\\\|c \| accepted")
        self.assertEqual({file.parent.name for file in self.stored()}, {"expected"})

    def test_a_result_whose_shader_is_gone(self):
        shutil.copy(ROOT / "docs/examples/rings.frag", self.folder)
        shader = self.kernel(RESULT, "b[i] = i;")
        self.check(". --accept")
        shader.unlink()
        self.assertEqual(self.failures("."), {"k.comp.check.json": "changed: its job is gone"})
        self.check(". --accept")
        self.assertEqual(list(self.check(".")), ["rings.frag"])
