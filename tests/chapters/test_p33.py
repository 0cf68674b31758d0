from support import ChapterCase

SMALL = "--materials 2 --size 64x32"


class Binaries(ChapterCase):
    def start(self, way):
        said = self.render(SMALL, "--cache-dir kept --driver-cache --way", way)
        self.check(SMALL)
        return said

    def test_a_second_run_compiles_nothing_and_draws_the_same(self):
        self.assertIn("0 loaded, 3 compiled", self.start("unlinked"))
        self.assertIn("0 loaded, 4 compiled", self.start("linked"))
        self.assertIn("3 loaded, 0 compiled", self.start("unlinked"))
        self.assertIn("4 loaded, 0 compiled", self.start("linked"))

    def test_a_damaged_file_is_replaced(self):
        self.start("unlinked")
        (file,) = self.folder.glob("kept/*.vkshaders")
        whole = file.read_bytes()
        for damaged, cause in [(whole[:-1], "wrong length"), (whole[:-1] + b"?", "wrong checksum")]:
            file.write_bytes(damaged)
            self.assertRegex(self.start("unlinked"), f"(?s)rejected: {cause}.*3 compiled.*saved")
        self.assertIn("3 loaded", self.start("unlinked"))
