"""The cache file through the app. unit/cache_file_test.cpp has the cases with a large payload."""

import os
import re
import resource
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import BUILD, ChapterCase, fault

SMALL = "--variants 4 --size 64x32"


class CacheFile(ChapterCase):
    def run_once(self, folder="cache"):
        output = self.render(SMALL, "--cache-dir", folder)
        (status,) = re.findall(r"^cache: (.*)", output, re.MULTILINE)
        return status, output

    def only_file(self):
        (path,) = (self.folder / "cache").iterdir()
        self.assertEqual(path.suffix, ".vkcache")
        return path

    def test_absent_then_loaded_and_not_rewritten(self):
        status, output = self.run_once()
        self.assertRegex(status, "^absent")
        if "SwiftShader" in output:
            self.lacks("steady-cache", "SwiftShader adds a header to the data in each run")
        before = self.only_file().stat()
        status, output = self.run_once()
        self.assertRegex(status, "^loaded")
        self.assertRegex(output, "; 4 hits|stores nothing")
        after = self.only_file().stat()
        self.assertEqual((before.st_ino, before.st_mtime_ns), (after.st_ino, after.st_mtime_ns))

    def test_a_bad_file_is_replaced_and_changes_no_pixel(self):
        self.run_once()
        picture, good = self.picture.read_bytes(), self.only_file().read_bytes()
        for reason, bad in {
            "too few": b"",
            "wrong length": good[:-1],
            "wrong checksum": good[:-1] + bytes([good[-1] ^ 1]),
            "wrong magic": bytes(len(good)),
        }.items():
            with self.subTest(reason):
                self.only_file().write_bytes(bad)
                self.assertRegex(self.run_once()[0], f"^rejected: .*{reason}")
                self.assertEqual(self.picture.read_bytes(), picture)
                self.assertRegex(self.run_once()[0], "^loaded")

    def test_a_folder_that_cannot_be_made_is_not_fatal(self):
        self.write("file", "")
        self.assertIn("not saved", self.run_once("file/cache")[1])
        self.check("--variants 4")

    def test_the_default_folder_is_the_users_cache(self):
        self.render(SMALL, env={"XDG_CACHE_HOME": self.folder})
        self.assertEqual(len(list(self.folder.glob("vkmini/*.vkcache"))), 1)

    def test_eight_processes_leave_one_whole_file(self):
        with ThreadPoolExecutor(8) as pool:
            statuses = list(pool.map(lambda _: self.run_once()[0], range(8)))
        self.assertFalse([status for status in statuses if status.startswith("rejected")])
        self.only_file()
        self.assertRegex(self.run_once()[0], "^loaded")

    def test_pipelines_go_through_the_cache_and_a_newer_file_is_merged(self):
        self.run_once("saved-meanwhile")
        output = self.render(SMALL, "--cache-dir cache", env=fault("trace"))
        self.assertIn("cache: absent", output)
        self.assertEqual(output.count("pipeline with a cache"), 4)
        self.assertIn("caches merged", output)

    def test_each_cache_can_be_turned_off(self):
        unset = {"MESA_SHADER_CACHE_DISABLE": None, "__GL_SHADER_DISK_CACHE": None}
        output = self.render(SMALL, "--no-cache --cache-dir cache", env=fault("trace") | unset)
        self.assertEqual(output.count("pipeline without a cache"), 4)
        self.assertIn("MESA_SHADER_CACHE_DISABLE=true\n__GL_SHADER_DISK_CACHE=0", output)
        self.assertFalse((self.folder / "cache").exists())
        self.assertNotIn(
            "_SHADER_", self.render(SMALL, "--driver-cache", env=fault("trace") | unset)
        )

    def test_a_driver_whose_cache_cannot_be_turned_off_is_named(self):
        note = "cannot be turned off"
        self.assertEqual(self.render(SMALL, env=fault("other-vendor")).count(note), 1)
        self.assertNotIn(note, self.render(SMALL, "--driver-cache", env=fault("other-vendor")))
        self.assertNotIn(note, self.render(SMALL, self.cpu_device()))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "lacks address-limits (ASan needs terabytes)")
    def test_more_pipelines_than_lavapipe_has_memory_for_are_refused(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

        for chapter in (self.chapter, "p29-stutter"):
            self.app = BUILD / chapter / "app"
            said = self.render(self.lavapipe(), "--variants 4095", status=1, preexec_fn=cap)
            self.assertRegex(said, r"4095 pipelines take about .* ask for at most \d+")
