from support import ChapterCase


class WithoutTheExtension(ChapterCase):
    def test_it_says_so_and_draws_through_the_cache(self):
        said = self.render("--device llvmpipe --plates 2 --size 128x64 --cache-dir kept")
        self.assertIn("lacks VK_KHR_pipeline_binary, so this draws through the pipeline", said)
        self.check("--plates 2")
        self.assertEqual([file.suffix for file in (self.folder / "kept").iterdir()], [".vkcache"])


class FromTheFile(ChapterCase):
    def test_a_second_run_draws_the_same_and_on_a_gpu_compiles_nothing(self):
        for way in ("binaries", "cache"):
            with self.subTest(way):
                flags = f"--plates 8 --size 256x128 --cache-dir {way} --way {way}"
                compiled = self.pixels(flags)
                said = self.render(flags)
                self.assertEqual(self.picture.read_bytes(), compiled)
                self.check("--plates 8")
                self.assertIn("0 found" if "llvmpipe" in said else "8 found", said)
