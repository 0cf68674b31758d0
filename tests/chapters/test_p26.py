from support import VKCONST, ChapterCase


class Capabilities(ChapterCase):
    def test_the_pipelines_constants_are_what_the_query_gave(self):
        for flags, decal, atlas, in_alpha in [
            ("", "true", "R8Unorm", "false"),
            ("--assume-no-decal --atlas rgba8", "false", "R8G8B8A8Unorm", "true"),
        ]:
            output = self.render(flags)
            self.assertIn(f"capabilities: decal {decal}, atlas {atlas}\n", output)
            for tile in ("specialized", "dilate", "erode"):
                self.assertIn(f"{tile} has SUPPORTS_DECAL = {decal}", output)
            self.assertIn(f"glyphs has COVERAGE_IN_ALPHA = {in_alpha}", output)

    def test_sampler_and_shader_give_the_same_picture(self):
        self.write("native.ppm", self.pixels())
        self.render("--assume-no-decal")
        self.run_program(VKCONST, "compare native.ppm out.ppm --tolerance 2")
