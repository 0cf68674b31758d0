import json

from support import ChapterCase, fault

SMALL = "--materials 2 --size 64x32"


class Ways(ChapterCase):
    def test_how_many_pipelines_each_way_creates(self):
        parts = 1 + 1 + 2 + 16
        for way, pipelines in {
            "whole": 32,
            "dynamic": 2,
            "linked": parts + 32,
            "optimized": parts + 32 + 32,
        }.items():
            said = self.render(SMALL, "--way", way, env=fault("trace"))
            self.assertEqual(said.count("pipeline with"), pipelines, way)

    def test_compare_finds_that_all_draw_the_same(self):
        self.render("--materials 1 --size 32x32 --compare 2 --report r.json --driver-cache")
        report = json.loads((self.folder / "r.json").read_text())
        for way in ("whole", "dynamic", "linked", "optimized"):
            self.assertEqual(len(report[f"{way}/gpu"]), 2)
