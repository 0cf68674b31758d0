from support import VKCONST, ChapterCase, fault


class Capabilities(ChapterCase):
    def test_the_pipelines_constants_are_what_the_query_gave(self):
        for flags, env, decal, atlas, by_sampler in [
            ("--atlas r8", {}, "true", "R8Unorm", True),
            ("", fault("no-float-filter"), "true", "R32Sfloat", False),
            (
                "--assume-no-decal --assume-no-filter --atlas rgba8",
                {},
                "false",
                "R8G8B8A8Unorm",
                False,
            ),
        ]:
            output = self.render(flags, env=env)
            self.check()
            self.assertIn(f"capabilities: decal {decal}, atlas {atlas}, filtered by", output)
            for tile in ("specialized", "dilate", "erode"):
                self.assertIn(f"{tile} has SUPPORTS_DECAL = {decal}", output)
            glyphs = f"COVERAGE_IN_ALPHA = {'A8' in atlas}, SAMPLER_FILTERS = {by_sampler}"
            self.assertIn(f"glyphs has {glyphs}".lower(), output.lower())

    def test_sampler_and_shader_give_the_same_picture(self):
        self.write("native.ppm", self.pixels())
        self.render("--assume-no-decal")
        self.run_program(VKCONST, "compare native.ppm out.ppm --tolerance 2")
