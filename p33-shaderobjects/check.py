#!/usr/bin/env python3
"""Checks that each patch of p33's quilt has its material and its blend state."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
from vkcheck.quilt import check_quilt

if __name__ == "__main__":
    check_quilt(__doc__)
