from support import ChapterCase


class WithoutTheExtension(ChapterCase):
    def test_it_says_so_and_draws_through_the_cache(self):
        said = self.render("--device llvmpipe --plates 2 --size 128x64 --cache-dir kept")
        self.assertIn("lacks VK_KHR_pipeline_binary, so this draws through the pipeline", said)
        self.check("--plates 2")
        self.assertEqual([file.suffix for file in (self.folder / "kept").iterdir()], [".vkcache"])
