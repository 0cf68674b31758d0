"""The tutorial on a machine that has neither GoogleTest nor the libraries of vkconst."""

import json
import os

from support import ROOT, Case

LACKED = ("GTest", "SPIRV-Tools", "SPIRV-Tools-opt")


class WithoutTheTool(Case):
    def configure(self, source, status=0):
        flags = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in LACKED]
        env = {"CXX": os.environ["VKMINI_CXX"]}
        return self.run_program("cmake -B build -S", source, *flags, env=env, status=status)

    def test_chapter_21_stays_and_the_rest_is_skipped_by_name(self):
        said = self.configure(ROOT)
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        compiled = " ".join(entry["command"] for entry in commands)
        self.assertIn("/p21-specconst.dir/", compiled)
        for target, package in (
            ("vkconst", "SPIRV-Tools"),
            ("p24-spirv", "SPIRV-Tools"),
            ("unit_tests", "GoogleTest"),
        ):
            self.assertNotIn(f"/{target}.dir/", compiled)
            self.assertIn(f"{target} is left out: it needs {package}\n", said)

        ctest = "ctest --test-dir build -R '^(unit|p24-spirv|vkconst.header|package)$'"
        said = self.run_program(ctest, env={"VKMINI_NO_SKIPS": None})
        self.assertRegex(said, "unit: .*: lacks GoogleTest")
        for test in ("p24-spirv", "vkconst.header", "package"):
            self.assertRegex(said, f"{test}: .*: lacks SPIRV-Tools")
        strict = {"VKMINI_NO_SKIPS": 1, "VKMINI_MAY_LACK": None}
        self.assertIn("4 tests failed out of 4", self.run_program(ctest, env=strict, status=8))

    def test_only_the_tool_needs_toml(self):
        env = {"CXX": os.environ["VKMINI_CXX"]}
        said = self.run_program("cmake -B build -DVKMINI_TOML_HEADERS=OFF -S", ROOT, env=env)
        self.assertIn("vkconst is left out", said)
        compiled = (self.folder / "build/compile_commands.json").read_text()
        self.assertIn("/p21-specconst.dir/", compiled)
        self.assertNotIn("/vkconst.dir/", compiled)

    def test_a_project_that_needs_the_tool_is_told(self):
        for function, arguments in (
            ("vkmini_shader_header", "game a.hpp SHADERS a.frag"),
            ("vkmini_shader_check", "a ."),
            ("vkmini_shader_test", "a SHADER a.frag EXPECTED a.png"),
        ):
            self.write(
                "CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\n"
                f'add_subdirectory("{ROOT}" vkmini)\n{function}({arguments})\n',
            )
            said = " ".join(self.configure(".", status=1).split())
            self.assertRegex(said, f"{function} needs vkconst.* Install SPIRV-Tools")
