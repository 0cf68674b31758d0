"""The library's own tests, which are in C++."""

import re

from support import BUILD, EMULATOR, Case


class Unit(Case):
    def test_all(self):
        env = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"} if EMULATOR else {}
        said = self.run_program(BUILD / "tests/unit_tests", env=env)
        with self.subTest("those that ran"):
            self.assertIn("[  PASSED  ]", said)
        for lacked, test in re.findall(r"^lacks (\w+)\s+\[  SKIPPED \] (\S+)", said, re.MULTILINE):
            with self.subTest(test):
                self.lacks(lacked)
