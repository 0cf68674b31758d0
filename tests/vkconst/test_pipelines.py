"""Several stages together, a vertex shader by itself, and macros as an axis."""

from vkcheck import read_ppm

from . import npy
from .case import FAULTS, VkconstCase, statuses

VERTEX = """#version 460
layout(constant_id = 0) const float SHIFT = 0;
layout(push_constant) uniform P { mat4 camera; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 0) out vec3 shade;
void main() { shade = color; gl_Position = camera * vec4(position, 1) + vec4(SHIFT, 0, 0, 0); }"""
FRAGMENT = """#version 460
layout(constant_id = 0) const bool INVERT = false;
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(INVERT ? 1 - shade : shade, 1); }"""
MESH = """#version 460
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) out vec3 shade[];
void main() {
    SetMeshOutputsEXT(3, 1);
    for (int i = 0; i < 3; ++i) {
        gl_MeshVerticesEXT[i].gl_Position = vec4(i % 2 * 4 - 1, i / 2 * 4 - 1, 0.5, 1);
        shade[i] = vec3(0, 1, 0);
    }
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}"""
TASK = """#version 460
#extension GL_EXT_mesh_shader : require
void main() { EmitMeshTasksEXT(1, 1, 1); }"""
RED, GREEN = b"\xff\0\0", b"\0\xff\0"


def covering(depth):
    return [-1, -1, depth, 3, -1, depth, -1, 3, depth]


class Pipelines(VkconstCase):
    def setUp(self):
        super().setUp()
        self.write("s.vert", VERTEX)
        self.write("s.frag", FRAGMENT)
        self.write("p.npy", npy.encode(covering(0.25) + covering(0.5), shape=(6, 3)))
        self.write("c.npy", npy.encode([1, 0, 0] * 3 + [0, 1, 0] * 3, shape=(6, 3)))
        self.given = "--buffer position=p.npy --buffer color=c.npy"

    def drawn(self, *flags):
        self.run_once("--size 16x16", *flags)
        return read_ppm(self.folder / "out.ppm")

    def test_the_nearer_triangle_wins_though_it_is_drawn_first(self):
        picture = self.drawn("s.frag s.vert", self.given, "--save depth=d.npy")
        self.assertEqual(picture.at(8, 8), RED)
        self.assertEqual(set(npy.decode(self.folder / "d.npy")[2]), {0.25})

    def test_indices(self):
        job = ("s.vert s.frag", self.given, "--buffer indices=i.npy")
        self.write("i.npy", npy.encode([3, 4, 5], "<u4"))
        self.assertEqual(self.drawn(*job).at(8, 8), GREEN)
        self.write("i.npy", npy.encode([3, 4, 6], "<u4"))
        self.assertIn("reaches vertex 6, and there are 6", self.run_once(*job, status=1))
        self.write("c.npy", npy.encode([0] * 9, shape=(3, 3)))
        self.assertIn("3 and 6 elements", self.run_once(*job, status=1))

    def test_a_made_up_mesh_is_in_view(self):
        picture = self.drawn("s.vert s.frag")
        covered = sum(picture.at(x, y) != bytes(3) for x in range(16) for y in range(16))
        self.assertTrue(128 < covered < 256)

    def test_one_id_may_be_two_constants(self):
        job = ("s.vert s.frag", self.given)
        self.assertEqual(self.drawn(*job, "--spec INVERT=true").at(0, 0), b"\0\xff\xff")
        picture = self.drawn(*job, "--spec SHIFT=1")
        self.assertEqual((picture.at(0, 8), picture.at(15, 8)), (bytes(3), RED))

    def test_sweep_and_tune(self):
        flags = "s.vert s.frag --size 16x16 --spec SHIFT=0,0.5 --spec INVERT=false,true"
        report = self.report("sweep --validate", flags)
        self.assertEqual([variant["same_as"] for variant in report["variants"]], [None] * 4)
        self.assertEqual((report["fixed"], report["run_time"]["draws_the_same"]), ([], True))
        self.assertEqual(self.verdicts(flags)[:2], ["ok", "wrong"])

    def test_stages_that_disagree(self):
        stages = [FAULTS / f"stages/narrow.{stage}" for stage in ("vert", "frag")]
        self.assertRegex(self.run_once(*stages, status=1), "(?s)vec2.*vec4|vec4.*vec2")
        self.assertIn("cannot be run", self.run_once("s.frag s.frag", status=1))

    def test_a_vertex_shader_by_itself_gives_its_outputs(self):
        self.run_once("s.vert", self.given, "--spec SHIFT=2 --save outputs=o.npy")
        _, shape, values = npy.decode(self.folder / "o.npy")
        self.assertEqual(shape[1], 7)
        self.assertEqual(sorted(values[:7]), sorted([1, 0, 0, 1, -1, 0.25, 1]))
        self.assertEqual(self.verdicts("s.vert --spec SHIFT=0,1"), ["ok", "wrong"])

    def test_mesh_and_task_stages_run_or_are_named(self):
        self.write("s.mesh", MESH)
        self.write("s.task", TASK)
        for stages in ("s.mesh s.frag", "s.task s.mesh s.frag"):
            said = self.run_once(stages, "--size 4x4", status=(0, 1))
            if "wrote" in said:
                self.assertEqual(read_ppm(self.folder / "out.ppm").at(2, 2), GREEN)
            else:
                self.assertRegex(said, "lacks .*(mesh|task)")


class Macros(VkconstCase):
    def test_they_are_an_axis(self):
        declared = "layout(binding = 0) writeonly buffer B { float b[]; };"
        shader = self.kernel(declared, "b[i] = TYPE(i * 0.5) * GAIN;")
        flags = "--macro TYPE=float,int --macro GAIN=1,2,3 --spec K=0,1 --where 'GAIN + K < 3'"
        report = self.report("tune", shader, flags)
        self.assertEqual(report["variants"][0]["constants"], {"TYPE": "float", "GAIN": 1, "K": 0})
        self.assertEqual(statuses(report), ["ok", "ok"] + ["wrong"] * 4)
        variants = self.report("sweep", shader, flags)["variants"]
        self.assertEqual([v["same_as"] for v in variants], [None, 0, None, None, 6, None])
        report = self.report("cost", shader, flags)
        self.assertEqual(len(report["variants"]), 6)
        self.assertEqual(report["verdicts"]["K"], "changes nothing")
        self.assertIn("is a macro", report["verdicts"]["GAIN"])
