"""How a module's passes, failures and skips become CTest's result."""

import sys
from pathlib import Path

from support import BUILD, ROOT, Case

BODIES = {
    "passes": "pass",
    "fails": "self.fail()",
    "skips": "self.skipTest('lacks shaderObject')",
    "skips_in_part": "with self.subTest(): pass\n  with self.subTest(): self.skipTest('lacks x')",
}


class Skips(Case):
    def expect(self, status, *tests, **env):
        methods = "".join(f" def test_{name}(self):\n  {BODIES[name]}\n" for name in tests)
        self.write("planted.py", f"import unittest\nclass T(unittest.TestCase):\n pass\n{methods}")
        own = {"VKMINI_BUILD": self.folder, "VKMINI_NO_SKIPS": None, "VKMINI_MAY_LACK": None}
        self.run_program(
            Path(sys.executable), "-m run_module planted", status=status, env=own | env
        )

    def test_a_failure_fails_whatever_was_skipped(self):
        self.expect(1, "skips", "fails")
        self.expect(1)
        self.expect(77, "skips")
        self.expect(0, "skips_in_part")

    def test_each_skip_is_listed_by_name(self):
        self.expect(0, "passes", "skips")
        said = self.run_program(
            "cmake", f"-DFOLDER={self.folder}/skipped -P", ROOT / "cmake/ListSkipped.cmake"
        )
        self.assertIn("T.test_skips: lacks shaderObject", said)
        self.assertIn("ListSkipped", (BUILD / "CTestCustom.cmake").read_text())

    def test_with_no_skips_only_those_that_were_named_pass(self):
        self.expect(1, "passes", "skips", VKMINI_NO_SKIPS=1)
        self.expect(1, "skips_in_part", VKMINI_NO_SKIPS=1, VKMINI_MAY_LACK="shaderObject")
        self.expect(0, "passes", "skips", VKMINI_NO_SKIPS=1, VKMINI_MAY_LACK="x shaderObject")
