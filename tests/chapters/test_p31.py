import json
import re

from display import Display
from support import ChapterCase, fault, hidden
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
                    self.assertEqual(self.pixels(SMALL, flags), expected)

    def test_every_way_in_a_window_where_two_frames_are_in_flight(self):
        flags = f"{SMALL} --time 2 {self.cpu_device()}"
        self.render(flags)
        offered = [way for way in self.ways() if self.has(way, flags)]
        window = Display(self).open(self.app, "--validate --way push", flags)
        for way in offered:
            window.wait_for(way, lambda way=way: f": {way} " in window.do("getwindowname"))
            window.wait_until_showing(read_ppm(self.picture))
            window.press("space")
        window.close()

    def has(self, way, *flags):
        return "lacks" not in self.render(*flags, "--way", way, status=(0, 1))

    def test_a_way_that_the_device_lacks_gets_one_line(self):
        for way, need in [
            ("descriptors", "VK_KHR_push_descriptor"),
            ("indirect", "multiDrawIndirect"),
            ("indirect", "drawIndirectFirstInstance"),
        ]:
            said = self.render("--way", way, env=hidden(need), status=1)
            self.assertRegex(said, rf"\Aerror: .* lacks {need}.*\n\Z")

    def test_culling_never_moves_a_frame_onto_the_slots_of_the_last(self):
        said = self.render("--objects 8 --cull 3 --frames 3 --way dynamic", env=fault("trace"))
        offsets = re.findall(r"^offset (\d+)", said, re.MULTILINE)
        first, second, third = set(offsets[:8]), set(offsets[8:13]), set(offsets[13:])
        self.assertEqual([len(first), len(second), len(third)], [8, 5, 2])
        self.assertFalse(first & second or second & third)

    def test_a_detour_through_another_layout_is_valid_and_keeps_the_values(self):
        if re.search(r"llvmpipe.*Mesa 2[5-9]", self.render(SMALL, "--way push --detour")):
            self.lacks("lasting-pushes", "this lavapipe drops them, against the rules")
        self.check(SMALL)

    def test_compare_reports_each_way_under_the_memory_that_it_got(self):
        flags = "--objects 200 --size 64x32"
        offered = {way for way in self.ways() if self.has(way, flags)}
        env = fault("no-mapped-device-memory")
        said = self.render(flags, "--compare 3 --report r.json", env=env)
        self.assertIn("way: instanced, host memory", said)
        report = json.loads((self.folder / "r.json").read_text())
        del report["device"]
        self.assertEqual({re.match(r"\w+", key)[0] for key in report}, offered)
        self.assertEqual({len(samples) for samples in report.values()}, {3})
        self.assertIn("instanced, host memory/gpu", report)
        self.assertNotIn("device memory", "".join(report))
