import json
from itertools import combinations, product

from support import ChapterCase, fault
from vkcheck.quilt import BACKDROP, blend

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

    def test_the_check_can_tell_any_two_states_apart(self):
        colors = list(product((0.2, 0.5, 0.8), BACKDROP))
        for one, other in combinations(range(16), 2):
            apart = max(abs(blend(one, *pair) - blend(other, *pair)) for pair in colors)
            self.assertGreater(apart, 9 / 255, (one, other))

    def test_compare_finds_that_all_draw_the_same(self):
        self.render("--materials 1 --size 32x32 --compare 2 --report r.json --driver-cache")
        report = json.loads((self.folder / "r.json").read_text())
        for way in ("whole", "dynamic", "linked", "optimized"):
            self.assertEqual(len(report[f"{way}/gpu"]), 2)
