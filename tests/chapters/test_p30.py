from support import ChapterCase, hidden


class NoCompiler(ChapterCase):
    def test_it_still_draws_and_says_what_is_missing(self):
        said = self.render(env=hidden("pipelineExecutableInfo"))
        self.assertIn("no counts: the device lacks VK_KHR_pipeline_executable_properties", said)
        self.assertIn("OK", self.check())
