import re

from support import NO_DRIVER, ChapterCase

ALPHA = ("STRAIGHT_ALPHA", "bool", 10)
CONSTANTS = {
    "porter_duff": {*((name, "float", index) for index, name in enumerate("ABCDE")), ALPHA},
    "advanced_blend": {("MODE", "int", 0), ALPHA},
    "types": {
        ("SHIFT", "int", 0),
        ("STRIPES", "uint", 1),
        ("SUPPORTS_DECAL", "bool", 2),
        ("TINY", "float", 7),
    },
}
MESA = "/usr/share/glvnd/egl_vendor.d/50_mesa.json"


class BackEnds(ChapterCase):
    def test_gles_needs_no_vulkan_driver(self):
        self.assertIn("decal by the sampler", self.render("--backend gles", env=NO_DRIVER))
        self.check("--backend gles")

    def test_the_two_agree(self):
        largest = re.search(r"between Vulkan and GLES: (\d+)/255", self.render())[1]
        self.assertLessEqual(int(largest), 2)

    def test_porter_duff_on_a_true_es2_context(self):
        env = {"MESA_GLES_VERSION_OVERRIDE": "2.0", "__EGL_VENDOR_LIBRARY_FILENAMES": MESA}
        self.assertIn("OpenGL ES 2.0", self.render("--backend gles", env=env))
        self.check("--backend gles --es2")

    def test_no_egl(self):
        env = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}
        self.assertIn("libegl-mesa0", self.render("--backend gles", status=1, env=env))

    def test_each_constant_is_a_metal_function_constant(self):
        self.run_program(self.app, "--emit msl made/here", env=NO_DRIVER)
        for module, expected in CONSTANTS.items():
            source = (self.folder / "made/here" / f"{module}.metal").read_text()
            found = re.findall(
                r"constant (\w+) (\w+)_tmp \[\[function_constant\((\d+)\)\]\]", source
            )
            self.assertEqual({(name, kind, int(index)) for kind, name, index in found}, expected)

    def test_each_constant_is_an_essl_macro(self):
        self.run_program(self.app, "--emit glsl-es .", env=NO_DRIVER)
        for module, expected in CONSTANTS.items():
            source = (self.folder / f"{module}.frag").read_text()
            self.assertTrue(source.startswith("#version 300 es\n"))
            found = re.findall(r"const (\w+) (\w+) = SPIRV_CROSS_CONSTANT_ID_(\d+);", source)
            self.assertEqual({(name, kind, int(index)) for kind, name, index in found}, expected)
        self.assertIn("glsl-es or msl", self.run_program(self.app, "--emit hlsl .", status=2))
