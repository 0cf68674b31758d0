"""What header makes of stages that share locations and bindings."""

import re
import shutil
import unittest

from .case import FAULTS
from .test_header import HeaderCase

PREAMBLES = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;",
    "mesh": "layout(triangles, max_vertices = 3, max_primitives = 1) out;",
}


def pair(name):
    return sorted(FAULTS.glob(f"stages/{name}.*"))


class StagesCase(HeaderCase):
    def files(self, **declarations):
        """A shader for each file ending. @N stands for layout(location = N)."""
        files = []
        for ending, text in declarations.items():
            needs_mesh = ending == "mesh" or "perprimitiveEXT" in text
            extension = "#extension GL_EXT_mesh_shader : require" if needs_mesh else ""
            body = re.sub(r"@(\d)", r"layout(location = \1)", text)
            main = "" if "main()" in body else "void main() {}"
            source = ["#version 460", extension, PREAMBLES.get(ending, ""), body, main]
            files.append(self.write(f"a.{ending}", "\n".join(source)))
        return files

    def accepted(self, files):
        return self.vkconst("header --program p", *files)

    def refused(self, files):
        return self.vkconst("header --program p", *files, status=1)


class Varyings(StagesCase):
    def test_missing_narrow_and_swapped(self):
        for name, location, written, read in (
            ("missing", 1, "nothing there (its uv is at location 0)", "vec2 uv"),
            ("narrow", 0, "vec2 c", "vec4 c"),
            ("swapped", 0, "vec2 uv (its n is at location 1)", "vec3 n"),
        ):
            self.assertIn(
                f"location {location}: the vertex stage writes {written}, "
                f"and the fragment stage reads {read}\n",
                self.refused(pair(name)),
            )

    def test_other_types_and_components(self):
        second = "layout(location = 0, component = 1)"
        for out, read, sides in (
            ("@0 out vec4 a;", "@0 in float b;", "vec4 a, .* float b"),
            ("@0 out mat2 a;", "@0 in vec2 b;", "mat2 a, .* vec2 b"),
            ("@0 out mat2 a;", "@1 in vec2 b;", "mat2 a from location 0, .* vec2 b"),
            ("@0 out vec2 a[2];", "@0 in vec2 b[3];", r"vec2\[2\] a, .* vec2\[3\] b"),
            ("@0 out vec4 a[2];", "@0 in vec2 b[2];", r"vec4\[2\] a, .* vec2\[2\] b"),
            ("@0 out float a;", f"{second} in float b;", "float a, .* float b at component 1"),
            ("@0 out V { vec2 a; };", "@0 in V { vec2 a; vec2 b; };", "nothing there, .* vec2 b"),
        ):
            with self.subTest(read):
                self.assertRegex(self.refused(self.files(vert=out, frag=read)), f"writes {sides}")

    def test_what_vulkan_allows(self):
        second = "layout(location = 0, component = 1)"
        for out, read in (
            ("@0 out vec4 a; @1 out vec2 unread;", "@0 in vec3 other;"),
            (f"@0 out float a; {second} out vec3 b;", f"{second} flat in vec2 b;"),
            ("@0 out V { vec4 a; mat2 b; };", "@0 in W { vec2 c; mat2 d; };"),
            ("layout(constant_id = 0) const int N = 1; @0 out vec2 a[N];", "@0 in vec2 a[2];"),
        ):
            with self.subTest(read):
                self.accepted(self.files(vert=out, frag=read))

    def test_each_stage_reads_from_the_one_before(self):
        stages = {
            "vert": "@0 out vec2 a;",
            "tesc": "@0 in vec2 a[]; @1 out vec3 b[]; @2 patch out float c;",
            "tese": "@1 in vec3 b[]; @2 patch in float c; @3 out vec2 d;",
            "geom": "@3 in vec2 d[]; @4 out vec4 e;",
            "frag": "@4 in vec4 e;",
        }
        self.accepted(self.files(**stages))
        for ending, text, sides in (
            ("vert", "", "vertex stage writes nothing.*control stage reads vec2 a"),
            ("tese", "@1 in vec4 b[];", "control stage writes vec3 b.*evaluation.* vec4 b"),
            ("tese", "@2 in float c[];", "writes patch float c.*reads float c"),
            ("geom", "@0 in vec2 a[];", "evaluation stage writes nothing.*geometry.* vec2 a"),
            ("frag", "@3 in vec2 d;", "geometry stage writes nothing.*fragment.* vec2 d"),
        ):
            with self.subTest(text):
                self.assertRegex(self.refused(self.files(**stages | {ending: text})), sides)

    def test_a_mesh_stage(self):
        mesh = "@0 out vec2 a[]; @1 perprimitiveEXT out vec3 b[];"
        mesh += "@2 perprimitiveEXT out P { vec4 c; } p[];"
        frag = "@0 in vec2 a; @1 perprimitiveEXT in vec3 b; @2 perprimitiveEXT in P { vec4 c; };"
        self.accepted(self.files(mesh=mesh, frag=frag))
        for frag, sides in (
            ("@0 in vec3 a;", "vec2 a, .* vec3 a"),
            ("@1 in vec3 b;", "perprimitiveEXT vec3 b, .* reads vec3 b"),
            ("@2 in P { vec4 c; };", "perprimitiveEXT vec4 p.c, .* reads vec4 c"),
        ):
            said = self.refused(self.files(mesh=mesh, frag=frag))
            self.assertRegex(said, f"mesh stage writes {sides}")


class Bindings(StagesCase):
    def views(self, vertex, fragment, storage="layout(binding = 0) readonly buffer"):
        """Each is the members of a block, after any structs and a bar."""
        parts = (text.rpartition("|") for text in (vertex, fragment))
        vert, frag = (f"{structs} {storage} B {{ {members} }};" for structs, _, members in parts)
        return self.files(vert=vert, frag=frag)

    def check(self, files, *conditions):
        body = "".join(f"static_assert({condition});\n" for condition in conditions)
        self.build_and_run([*files, "--program p"], f"using namespace shaders::p;\n{body}")

    def test_other_names(self):
        self.check(pair("renamed"), "Visibility::kBinding == 5", "Visibility::kArrayStride == 4")

    def test_a_struct_that_is_the_start_of_another(self):
        self.check(pair("nested"), "offsetof(S, e) == 64", "sizeof(U) == 68")
        longer, shorter = "struct S { vec4 a; float b; }; | S s;", "struct T { vec4 x; }; | T t;"
        self.check(self.views(longer, shorter), "offsetof(S, b) == 16", "sizeof(B::s) == 20")

    def test_an_array_that_is_the_start_of_another(self):
        self.check(self.views("uint a[2];", "uint a[5];"), "sizeof(B::a) == 20")
        self.check(self.views("uint n, a[2];", "uint n, a[];"), "B::kArrayOffset == 4")
        self.check(self.views("uint n, a[];", "uint n, a[2];"), "B::kArrayOffset == 4")

    def test_each_half_of_a_disagreement_shows_what_differs(self):
        short, long = "struct S { vec4 a; }; |", "struct S { vec4 a, b; }; |"
        for vertex, fragment, first, second in (
            (
                "struct S { float a, b; }; | vec4 v; S s;",
                "struct S { float a; int b; }; | vec4 v; S s;",
                "float s.b at byte 20",
                "int s.b at byte 20",
            ),
            (f"{short} S s[];", f"{long} S s[];", "array stride 16", "array stride 32"),
            (f"{long} S s;", f"{short} S s; int n;", "S s at byte 0", "int n at byte 16"),
            ("mat4 m;", "layout(row_major) mat4 m;", "column_major", "row_major"),
            ("float x, y;", "float y, x;", "float x at byte 0", "float y at byte 0"),
            ("uint a[];", "uint a[2], n;", r"uint\[\] a at byte 0", "uint n at byte 8"),
        ):
            with self.subTest(fragment):
                said = self.refused(self.views(vertex, fragment))
                self.assertRegex(said, f"binding 0: the vertex.*{first}.*the fragment.*{second}")

    def test_push_constants_must_have_the_same_names(self):
        files = self.views("vec4 shift;", "vec4 tint;", "layout(push_constant) uniform")
        self.assertRegex(self.refused(files), "vec4 shift at byte 0.*vec4 tint at byte 0")


class BlockNames(StagesCase):
    def bindings(self, *arguments):
        header = self.vkconst("header", *arguments)
        found = re.findall(r"struct (\w+) {\n.*kSet.*\n.*kBinding = (\d+)", header)
        return {name: int(binding) for name, binding in found}

    @unittest.skipUnless(shutil.which("glslc"), "lacks glslc")
    def test_hlsl_buffers_of_one_type(self):
        source = FAULTS / "shared_type_name.hlsl"
        self.run_program("glslc -x hlsl -fshader-stage=comp -o all.spv", source)
        expected = {"left": 0, "right": 1, "sum": 2, "diff": 3}
        self.assertEqual(self.bindings("all.spv"), expected)
        self.assertEqual(self.bindings("all.spv --program p"), expected)

        declarations = source.read_text().partition("void main")[0]
        self.write("some.hlsl", declarations + "void main() { diff[0] = right[0]; }")
        self.run_program("glslc -x hlsl -fshader-stage=comp -o some.spv some.hlsl")
        self.assertEqual(self.bindings("some.spv"), {"right": 1, "diff": 3})

    def test_a_block_keeps_its_name_unless_another_binding_has_it(self):
        vert = "layout(binding = 0) uniform Data { mat4 m; } camera;"
        frag = "layout(binding = 1) uniform Data { vec4 v; } paint;"
        files = self.files(vert=vert, frag=frag)
        self.assertEqual(self.bindings(files[0]), {"Data": 0})
        self.assertEqual(self.bindings("--program p", *files), {"camera": 0, "paint": 1})
