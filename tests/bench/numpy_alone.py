"""Prints the seconds that NumPy needs for exp of every f32, in arrays that stay in the cache."""

import time

import numpy as np

SIZE = 1 << 16
bits = np.arange(SIZE, dtype=np.uint32)
results = np.empty(SIZE, np.float32)
start = time.perf_counter()
with np.errstate(all="ignore"):
    for _ in range((1 << 32) // SIZE):
        np.exp(bits.view(np.float32), out=results)
        bits += SIZE
print(time.perf_counter() - start)
