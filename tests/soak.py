"""Run by scripts/soak."""

import re
import time
from pathlib import Path
from statistics import median

from display import Display
from support import ChapterCase

# By default glibc raises these as it goes, and then keeps tens of MB of lavapipe's freed images.
RETURN_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": 65536, "MALLOC_TRIM_THRESHOLD_": 65536}


class Soak(ChapterCase):
    def resize_200_times(self, flags):
        """Returns the resident memory in MB after each round of ten sizes."""
        command = self.app, "--device llvmpipe --frames 10000", flags
        window = Display(self).open(*command, env=RETURN_FREED_MEMORY)
        status, resident = Path(f"/proc/{window.process.pid}/status"), []
        for resize in range(200):
            window.do("windowsize", 500 + resize % 10 * 30, 300 + resize % 10 * 17)
            time.sleep(0.03)  # for a few frames at that size
            self.assertIsNone(window.process.poll(), "it ended before the last resize")
            if resize % 10 == 9:
                resident.append(int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) / 1000)
        self.assertEqual(window.process.wait(timeout=600), 0, window.process.log.read_text())
        return resident

    def test_memory_stays_flat(self):
        resident = self.resize_200_times("")
        print("\nresident MB:", *(f"{mb:.1f}" for mb in resident))
        # Medians, because one sample may fall between two swapchains.
        self.assertLess(median(resident[-5:]), median(resident[:5]) + 1)

    def test_validation_stays_silent(self):
        self.resize_200_times("--validate")
