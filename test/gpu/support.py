"""Runs a kernel in the simulator and on the GPU. With no GPU a test compiles and simulates, and is then skipped."""

import math
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import gpuir
import ml_dtypes
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "utils"))
from programs.body import parts as shape_and_element

HAS_GPU = bool(shutil.which("nvidia-smi") and find_spec("cupy"))
if HAS_GPU:
    import cupy
CHIP = f"sm_{cupy.cuda.Device().compute_capability}" if HAS_GPU else "sm_90"
FLOATS = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
}


def needs_gpu():
    if not HAS_GPU:
        pytest.skip("it takes an NVIDIA GPU and CuPy")


def needs_chip(least):
    if int(CHIP[3:]) < least:
        pytest.skip(f"it takes sm_{least}")


def on_both(module, name, grid, block, arguments, chip=CHIP, **sizes):
    """The arrays after the simulation, and after the GPU's run. The GPU gets only what the simulator finds sound."""
    # For an older chip the driver compiles the PTX.
    kernel = gpuir.compile(module, chip, format="bin" if chip.startswith(CHIP) else "isa")[0].kernel(name)
    simulated = [it.copy() if isinstance(it, np.ndarray) else it for it in arguments]
    gpuir.simulate(module, name, grid, block, simulated, target=chip, **sizes)
    needs_gpu()
    real = [cupy.asarray(it) if isinstance(it, np.ndarray) else it for it in arguments]
    kernel.launch(grid, block, real, **sizes)
    return simulated, [it.get() if isinstance(it, cupy.ndarray) else it for it in real]


def parts(ty):
    """The count and the element of a vector or a scalar."""
    shape, element = shape_and_element(ty)
    return math.prod(shape), element


def width(element):
    return 64 if element == "index" else int(re.search(r"\d+", element)[0])


def dtype(element):
    return np.dtype(FLOATS.get(element, f"i{max(width(element) // 8, 1)}"))


def cast(source, target):
    """Between an element and the integer in which memory holds it."""
    if "index" in (source, target):
        return "arith.index_cast"
    return ["arith.bitcast", "arith.extui", "arith.trunci"][np.sign(width(target) - width(source))]


def transfer(name, ty, is_load):
    """A parameter, and the ops that move the thread's row of it to or from the value."""
    count, element = parts(ty)
    stored = f"i{8 * dtype(element).itemsize}"
    memory, raw, flat = f"memref<?x{count}x{stored}>", f"vector<{count}x{stored}>", f"vector<{count}x{element}>"
    place = f"{name}_all[%thread, %first] {{alignment = {width(stored) // 8}}} : {memory}, {raw}"
    if is_load:
        lines = f"""{name}_raw = vector.load {place}
            {name}_flat = {cast(stored, element)} {name}_raw : {raw} to {flat}
            {name} = {f"vector.extract {name}_flat[0] : {ty} from {flat}" if ty == element else f"vector.shape_cast {name}_flat : {flat} to {ty}"}"""
    else:
        lines = f"""{name}_flat = vector.{"broadcast" if ty == element else "shape_cast"} {name} : {ty} to {flat}
            {name}_raw = {cast(element, stored)} {name}_flat : {flat} to {raw}
            vector.store {name}_raw, {place}"""
    return f"{name}_all: {memory}", lines


def in_each_thread(body, inputs, result, block=32, declarations="", **options):
    """Gives each thread a row of each `(type, array)` as %a, %b and so on. Returns all %r, simulated and real."""
    loads = [transfer(f"%{name}", ty, True) for name, (ty, _) in zip("abcd", inputs, strict=False)]
    store = transfer("%r", result, False)
    text = "\n".join(
        [
            f"gpu.module @m {{ {declarations}",
            f"gpu.func @k({', '.join(parameter for parameter, _ in [*loads, store])}) kernel {{",
            "%thread = gpu.global_id x  %first = arith.constant 0 : index",
            *(lines for _, lines in loads),
            body,
            store[1],
            "gpu.return } }",
        ]
    )
    arrays = [np.asarray(values).astype(dtype(parts(ty)[1])).reshape(-1, parts(ty)[0]) for ty, values in inputs]
    count, element = parts(result)
    arrays.append(np.zeros((len(arrays[0]), count), dtype(element)))
    bits = [it.view(f"i{it.itemsize}") for it in arrays]
    return [run[-1].view(dtype(element)) for run in on_both(text, "k", len(bits[0]) // block, block, bits, **options)]


def assert_same(simulated, real, inputs=(), ulps=0):
    """Floats may be so many steps apart, and all NaNs are alike. With no steps allowed the zeros differ."""
    x, y = (it.view(f"i{it.itemsize}").astype(object) for it in (simulated, real))
    is_same = x == y
    if simulated.dtype.kind not in "iu":
        nans = [np.isnan(it.astype(np.float64)) for it in (simulated, real)]
        if ulps:
            x, y = (np.where(it < 0, -(it + (1 << 8 * real.itemsize - 1)), it) for it in (x, y))
            is_same = abs(x - y) <= ulps
        is_same = np.where(nans[0] | nans[1], nans[0] & nans[1], is_same)
    wrong = np.flatnonzero(~is_same.reshape(len(real), -1).all(axis=1))
    rows = [np.asarray(values).reshape(len(real), -1) for _, values in inputs]
    shown = [
        f"{i}: {[row[i].tolist() for row in rows]} gave {real[i].tolist()}, not {simulated[i].tolist()}"
        for i in wrong[:4]
    ]
    assert not shown, "\n".join([f"{len(wrong)} of {len(real)} rows differ", *shown])


def check(body, inputs, result, ulps=0, **options):
    assert_same(*in_each_thread(body, inputs, result, **options), inputs, ulps)


def samples(element, count, seed):
    """A third each: values at edges, any bits, and small numbers."""
    chance, kind = np.random.default_rng(seed), dtype(element)
    if element in FLOATS:
        limits = ml_dtypes.finfo(kind)
        edges = [
            0,
            0.5,
            1,
            1.5,
            2,
            2.5,
            3,
            np.inf,
            np.nan,
            limits.max,
            limits.smallest_normal,
            limits.smallest_subnormal,
        ]
        edges = np.array([float(it) * sign for it in edges for sign in (1, -1)]).astype(kind)
        small = (chance.normal(size=count) * chance.choice([0.01, 1, 1, 4, 300], count)).astype(kind)
    else:
        limits = np.iinfo(kind)
        edges = np.array([0, 1, -1, 2, -2, 7, limits.min, limits.min + 1, limits.max, limits.max - 1], kind)
        small = chance.integers(-40, 40, count).astype(kind)
    any_bits = np.frombuffer(chance.bytes(count * kind.itemsize), kind)
    values = np.stack([chance.choice(edges, count), any_bits, small])[chance.integers(3, size=count), np.arange(count)]
    return values & 1 if element == "i1" else values
