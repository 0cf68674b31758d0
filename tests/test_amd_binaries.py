"""Chapters 33 and 34 on Mesa's AMD driver, with a stand-in kernel driver that executes nothing."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import BUILD, Case, fault_library, hidden, launch

SHIM = next(Path("/usr/lib").glob("*/libamdgpu_noop_drm_shim.so"), None)
# The leak checker opens files after the shim has freed its own state, and then hangs.
ON_AMD = {"LD_PRELOAD": SHIM, "AMDGPU_GPU_ID": "navi21", "LSAN_OPTIONS": "detect_leaks=0"}
FLAGS = "--headless --validate --device RADV --cache-dir kept"


class AmdCase(Case):
    def setUp(self):
        super().setUp()
        if not SHIM or "VK_DRIVER_FILES" in os.environ:
            self.lacks("RADV", "with mesa-drm-shim, as in scripts/test --stack debian13")

    def start(self, chapter, flags="", env=None):
        return self.run_program(BUILD / chapter / "app", FLAGS, flags, env=ON_AMD | (env or {}))


class PipelineBinaries(AmdCase):
    def found(self, flags="", env=None):
        self.said = self.start("p34-binaries", flags, env)
        return int(re.search(r"(\d+) found", self.said)[1])

    def kept(self):
        return [int(n) for n in re.findall(r"\d+", self.said.split("kept: ")[-1].splitlines()[0])]

    def test_a_second_process_compiles_only_what_is_new(self):
        for way in ("binaries", "cache"):
            found = [self.found(f"--way {way} --plates {count}") for count in (8, 12, 12)]
            self.assertEqual(found, [0, 8, 12], way)

    def test_with_identifiers_a_second_process_loads_no_spirv(self):
        traced = {"LD_PRELOAD": f"{fault_library()} {SHIM}", "VKMINI_FAULT": "trace 1 9999 0"}
        for plates, found, modules in [(8, 0, 2), (8, 8, 0), (9, 8, 2), (9, 9, 0)]:
            self.assertEqual(self.found(f"--way cache --plates {plates}", traced), found)
            self.assertEqual(self.said.count("module created"), modules)
        self.assertIn("SPIR-V was not needed", self.said)

    def test_each_feature_can_be_missing(self):
        for name in ("pipelineBinaries", "maintenance5", "shaderModuleIdentifier"):
            with self.subTest(name):
                shutil.rmtree(self.folder / "kept", ignore_errors=True)
                flags = "--plates 4"
                self.assertEqual([self.found(flags, hidden(name)) for _ in range(2)], [0, 4])
        flags, env = "--plates 4 --way cache", hidden("shaderModuleIdentifier")
        self.assertEqual([self.found(flags, env) for _ in range(2)], [0, 4])
        self.assertIn("SPIR-V was loaded", self.said)

    def test_many_threads_find_what_one_does(self):
        self.found("--plates 32")
        self.assertEqual(self.found("--plates 32 --find-threads 8"), 32)

    def test_the_vertex_shader_is_stored_once(self):
        self.found("--plates 8")
        pipelines, binaries, stored, unshared, evicted = self.kept()
        self.assertEqual((pipelines, binaries, evicted), (8, 9, 0))
        self.assertLess(stored, unshared)

    def test_the_budget_keeps_what_was_used_last(self):
        self.found("--plates 32")
        self.assertEqual(self.found("--plates 4 --first 8 --budget 16"), 4)
        pipelines, _, stored, _, evicted = self.kept()
        self.assertLessEqual(stored, 16 * 1024)
        self.assertEqual(pipelines + evicted, 32)
        self.assertEqual(self.found("--plates 4 --first 8 --no-compile"), 4)
        self.assertEqual(self.found("--plates 8 --no-compile"), 0)
        self.assertEqual(self.found("--plates 32 --no-compile"), pipelines)

    def test_a_damaged_file_starts_afresh(self):
        self.found("--plates 4")
        (file,) = self.folder.glob("kept/*.vkbinaries")
        damaged = bytearray(file.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        file.write_bytes(damaged)
        self.assertEqual(self.found("--plates 4"), 0)
        self.assertIn("rejected: wrong checksum", self.said)
        self.assertEqual(self.found("--plates 4"), 4)

    def test_processes_at_once_lose_nothing(self):
        app = BUILD / "p34-binaries/app"
        started = [launch([app, FLAGS, "--plates 8 --first", 8 * i], ON_AMD) for i in range(4)]
        writers = [subprocess.Popen(argv, env=env, cwd=self.folder) for argv, env in started]
        self.assertEqual([writer.wait() for writer in writers], [0] * 4)
        self.assertEqual(self.found("--plates 32"), 32)


class ShaderBinaries(AmdCase):
    def test_real_code_loads_again(self):
        for way, count in (("unlinked", 65), ("linked", 128)):
            self.assertIn(f"0 loaded, {count} ", self.start("p33-shaderobjects", f"--way {way}"))
            self.assertIn(f"{count} loaded, 0 ", self.start("p33-shaderobjects", f"--way {way}"))
