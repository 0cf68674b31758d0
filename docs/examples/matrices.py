"""Usage: matrices.py SIDE. Writes two random matrices and their product."""

import sys

import numpy as np

side = int(sys.argv[1])
left, right = np.random.default_rng(1).uniform(-1, 1, (2, side, side)).astype(np.float32)
left.tofile("a.bin")
right.tofile("b.bin")
(left.astype(np.float64) @ right).astype(np.float32).tofile("c.bin")
