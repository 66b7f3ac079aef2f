"""Generated kernels store the same on the GPU as in the simulator. `SEEDS=N` runs more of them."""

import os
import random

import gpuir
import numpy as np
import pytest
from support import assert_same, on_both, samples

# isort: split
from programs.plain import kernel


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "200"))))
def test_kernel(seed):
    text, threads, results = kernel(random.Random(seed))
    # Each attempt has other inputs, since a kernel may be undefined on some.
    for attempt in range(4):
        inputs = [samples(ty, 2 * threads, [seed, attempt]).reshape(2, threads) for ty in ("i32", "i64")]
        inputs[0] >>= 7 * attempt
        inputs[1] >>= 20 * attempt
        try:
            simulated, real = on_both(text, "k", 2, threads, [*inputs, np.zeros((2, threads, results), np.int64)])
        except gpuir.Fault:
            continue
        return assert_same(simulated[2].reshape(-1, results), real[2].reshape(-1, results))
    pytest.skip("it is undefined on each input")
