from support import VKCONST, ChapterCase, fault


class Capabilities(ChapterCase):
    def test_each_answer_of_the_query_gives_the_right_picture(self):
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
            by = "sampler" if by_sampler else "shader"
            self.assertIn(f"decal {decal}, atlas {atlas}, filtered by the {by}", output)

    def test_sampler_and_shader_give_the_same_picture(self):
        self.write("native.ppm", self.pixels())
        self.render("--assume-no-decal")
        self.run_program(VKCONST, "compare native.ppm out.ppm --tolerance 2")
