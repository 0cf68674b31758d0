from support import ChapterCase


class NoCompiler(ChapterCase):
    def test_it_still_draws_and_says_what_is_missing(self):
        without_radv = {"VK_LOADER_DRIVERS_DISABLE": "*radeon*"}
        said = self.render("--device llvmpipe", env=without_radv)
        self.assertIn("mesa-vulkan-drivers", said)
        self.assertIn("OK", self.check())
