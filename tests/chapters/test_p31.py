import json
import re

from display import Display
from support import ChapterCase
from vkcheck import read_ppm

SMALL = "--objects 3000 --size 160x90"


class Ways(ChapterCase):
    def ways(self):
        said = self.run_program(self.app, "--way none", status=2)
        return re.search(r"one of (.*);", said)[1].split(", ")

    def test_every_way_in_both_memories_draws_the_same_bytes(self):
        self.assertGreaterEqual(len(self.ways()), 8)
        expected = self.pixels(SMALL, "--frames 2")  # the last is drawn from the second slots
        self.check(SMALL, "--frames 2")
        for way in self.ways():
            for memory in ("device", "host"):
                with self.subTest(way=way, memory=memory):
                    self.picture.unlink(missing_ok=True)
                    flags = f"--frames 2 --way {way} --memory {memory}"
                    said = self.render(SMALL, flags, status=(0, 1) if way == "heap" else 0)
                    if "lacks descriptorHeap" not in said:
                        self.assertEqual(self.picture.read_bytes(), expected)

    def test_every_way_in_a_window_where_two_frames_are_in_flight(self):
        flags = f"{SMALL} --time 2 --device llvmpipe"
        self.render(flags)
        window = Display(self).open(self.app, "--validate --way push", flags)
        for way in self.ways()[:8]:
            window.wait_for(way, lambda way=way: f": {way} " in window.do("getwindowname"))
            window.wait_until_showing(read_ppm(self.picture))
            window.press("space")
        window.close()

    def test_a_detour_through_another_layout_is_valid_and_keeps_the_values(self):
        said = self.render(SMALL, "--way push --detour")
        if "llvmpipe" not in said or "Mesa 22." in said:  # 25.0 drops them, against the rules
            self.check(SMALL)

    def test_compare_reports_each_way_and_memory(self):
        self.render("--objects 200 --size 64x32 --compare 3 --report r.json")
        report = json.loads((self.folder / "r.json").read_text())
        for way in self.ways()[:8]:
            for figure in ("device memory/gpu", "host memory/record"):
                self.assertEqual(len(report[f"{way}, {figure}"]), 3)
