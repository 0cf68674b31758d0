"""The library's own tests, which are in C++."""

from support import BUILD, EMULATOR, Case


class Unit(Case):
    def test_all(self):
        env = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"} if EMULATOR else {}
        self.assertIn("[  PASSED  ]", self.run_program(BUILD / "tests/unit_tests", env=env))
