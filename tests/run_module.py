"""Runs one unittest module for CTest. Usage: MODULE

The status is 1 if anything failed, 77 if everything was skipped, and else 0. Each skip is written
to build/skipped, which CTest prints at its end. With VKMINI_NO_SKIPS, a skip fails unless it is for
something that VKMINI_MAY_LACK names.
"""

import os
import re
import sys
import unittest
from pathlib import Path

SKIPPED = 77


class Result(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1

    def addSubTest(self, test, subtest, err):
        super().addSubTest(test, subtest, err)
        self.passed += err is None


def is_expected(reason):
    lacked = re.match(r"lacks (\S+)", reason)
    return lacked and lacked[1] in os.environ.get("VKMINI_MAY_LACK", "").split()


def main():
    suite = unittest.defaultTestLoader.loadTestsFromName(sys.argv[1])
    result = unittest.TextTestRunner(verbosity=2, resultclass=Result).run(suite)
    name = os.environ["VKMINI_TEST"]
    listing = Path(os.environ["VKMINI_BUILD"], "skipped", name)
    listing.parent.mkdir(exist_ok=True)
    lines = (f"{name}: {test.id().split('.', 1)[1]}: {why}\n" for test, why in result.skipped)
    listing.write_text("".join(lines))

    unexpected = [why for _, why in result.skipped if not is_expected(why)]
    if unexpected and os.environ.get("VKMINI_NO_SKIPS"):
        sys.exit(f"error: VKMINI_NO_SKIPS is set, and a test was skipped: {unexpected[0]}")
    if not result.wasSuccessful() or not (result.passed or result.skipped):
        sys.exit(1)
    sys.exit(0 if result.passed else SKIPPED)


if __name__ == "__main__":
    main()
