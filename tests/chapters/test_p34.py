from support import ChapterCase, hidden


class WithoutTheExtension(ChapterCase):
    def test_it_says_so_and_draws_through_the_cache(self):
        said = self.render(
            "--plates 2 --size 128x64 --cache-dir kept", env=hidden("pipelineBinaries")
        )
        self.assertIn("lacks VK_KHR_pipeline_binary, so this draws through the pipeline", said)
        self.check("--plates 2")
        kept = {file.suffix for file in (self.folder / "kept").iterdir()}
        self.assertEqual(kept - {".vkmodules"}, {".vkcache"})


class FromTheFile(ChapterCase):
    def test_a_second_run_draws_the_same_and_on_a_gpu_compiles_nothing(self):
        for way in ("binaries", "cache"):
            with self.subTest(way):
                flags = f"--plates 8 --size 256x128 --cache-dir {way} --way {way}"
                compiled = self.pixels(flags)
                said = self.render(flags)
                self.assertEqual(self.picture.read_bytes(), compiled)
                self.check("--plates 8")
                if "llvmpipe" in said:  # it stores no code
                    self.assertIn("0 found", said)
                elif "SwiftShader" not in said:  # which never refuses to compile
                    self.assertIn("8 found", said)
