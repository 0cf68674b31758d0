import json

from support import ChapterCase


class Search(ChapterCase):
    def test_the_report_and_a_picture_that_does_not_depend_on_the_winner(self):
        # Every shape is verified on the device, here on an image that none of them divides.
        flags = "--radius 0 --image 37x70 --size 37x70"
        few = self.pixels(flags, "--search few")
        self.assertEqual(self.pixels(flags, "--search all --report r.json"), few)
        report = json.loads((self.folder / "r.json").read_text())
        times = report["trials_x_y_rows_ms"][3::4]
        self.assertGreater(len(times), 30)
        self.assertEqual((report["best_ms"], report["worst_ms"]), (min(times), max(times)))
        self.assertLessEqual({"runtime_radius_ms", "copy_ms"}, set(report))

    def test_limits(self):
        self.assertIn("past the limit", self.render("--image 20000x1", status=2))
        self.assertIn("no folder", self.render("--report gone/r.json", status=1))
