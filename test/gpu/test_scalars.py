"""Each op of arith and math gives on the GPU what the simulator says."""

from itertools import product

import numpy as np
import pytest
from support import check, parts, samples, width

COUNT = 1024
INTEGERS = ["i8", "i16", "i32", "i64", "vector<4xi8>", "vector<2xi16>"]
FLOATS = ["f16", "bf16", "f32", "f64", "vector<2xf16>", "vector<2xbf16>"]
SMALL_FLOATS = ["f8E4M3FN", "f8E5M2"]


def operands(ty, arity):
    count, element = parts(ty)
    return [samples(element, COUNT * count, seed) for seed in range(arity)]


def check_op(op, ty, values, result=None, ulps=0):
    check(
        f"%r = {op} {', '.join(['%a', '%b', '%c'][: len(values)])} : {ty}",
        [(ty, it) for it in values],
        result or ty,
        ulps,
    )


@pytest.mark.parametrize("ty", INTEGERS)
@pytest.mark.parametrize(
    "op",
    [
        *["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui", "shli", "shrsi", "shrui"],
        *["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"],
    ],
)
def test_integers(op, ty):
    a, b = operands(ty, 2)
    if op.startswith("sh"):
        b = b % width(parts(ty)[1])
    elif "div" in op or "rem" in op:
        b = np.where((b == 0) | (b == -1) & (a == np.iinfo(a.dtype).min), 3, b)
    check_op(f"arith.{op}", ty, [a, b])


@pytest.mark.parametrize("ty", INTEGERS)
@pytest.mark.parametrize("op", ["absi", "ctlz", "cttz", "ctpop"])
def test_bits(op, ty):
    check_op(f"math.{op}", ty, operands(ty, 1))


@pytest.mark.parametrize("ty", INTEGERS)
@pytest.mark.parametrize("op", ["mulsi_extended", "mului_extended"])
def test_high_halves(op, ty):
    check(f"%low, %r = arith.{op} %a, %b : {ty}", [(ty, it) for it in operands(ty, 2)], ty)


@pytest.mark.parametrize("ty", FLOATS[:4])
@pytest.mark.parametrize("predicate", ["oeq", "ogt", "ole", "one", "ord", "ueq", "uge", "ult", "une", "uno"])
def test_comparisons(predicate, ty):
    check_op(f"arith.cmpf {predicate},", ty, operands(ty, 2), "i1")


EXACT = {
    1: ["arith.negf", *(f"math.{op}" for op in ["absf", "ceil", "floor", "round", "roundeven", "trunc", "sqrt"])],
    2: [*(f"arith.{op}f" for op in ["add", "sub", "mul", "div", "rem", "maximum", "minimum"]), "math.copysign"],
    3: ["math.fma"],
}


@pytest.mark.parametrize("ty", FLOATS)
@pytest.mark.parametrize(("op", "arity"), [(op, arity) for arity, ops in EXACT.items() for op in ops])
def test_exact(op, arity, ty):
    values = operands(ty, arity)
    if op == "math.copysign":
        values[1][np.isnan(values[1])] = 1  # A NaN's sign may be lost on the way.
    check_op(op, ty, values)


@pytest.mark.parametrize("ty", FLOATS)
@pytest.mark.parametrize("op", ["maxnumf", "minnumf"])
def test_either_zero(op, ty):
    values = operands(ty, 2)
    for it in values:
        it[np.isnan(it)] = np.nan  # What a signalling one gives is open.
    check_op(f"arith.{op}", ty, values, ulps=0.5)


APPROXIMATE = {
    1: [
        *["acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp2"],
        *["expm1", "log", "log10", "log1p", "log2", "rsqrt", "sin", "sinh", "tan", "tanh"],
    ],
    2: ["atan2", "powf"],
}


@pytest.mark.parametrize("ty", FLOATS[:4])
@pytest.mark.parametrize(("op", "arity"), [(op, arity) for arity, ops in APPROXIMATE.items() for op in ops])
def test_approximate(op, arity, ty):
    values = operands(ty, arity)
    for it in values:
        it[np.isnan(it)] = np.nan
    # The largest bound in CUDA's table for these functions.
    check_op(f"math.{op}", ty, values, ulps=5 if ty in ("f32", "f64") else 1)


@pytest.mark.parametrize("ty", FLOATS[:4])
@pytest.mark.parametrize("op", ["isnan", "isinf", "isfinite"])
def test_classes(op, ty):
    check_op(f"math.{op}", ty, operands(ty, 1), "i1")


def check_cast(op, source, target, values, mode=""):
    check(f"%r = arith.{op} %a {mode} : {source} to {target}", [(source, values)], target)


@pytest.mark.parametrize("shape", ["{}", "vector<4x{}>"])
@pytest.mark.parametrize(
    ("source", "target"), [(a, b) for a, b in product(SMALL_FLOATS + FLOATS[:4], repeat=2) if width(a) != width(b)]
)
def test_between_floats(source, target, shape):
    op = "extf" if width(source) < width(target) else "truncf"
    check_cast(op, shape.format(source), shape.format(target), *operands(shape.format(source), 1))


@pytest.mark.parametrize("mode", ["to_nearest_even", "downward", "upward", "toward_zero"])
@pytest.mark.parametrize(("source", "target"), [("f64", "f32"), ("f32", "f16"), ("f32", "bf16"), ("f64", "f16")])
def test_directed_rounding(source, target, mode):
    check_cast("truncf", source, target, *operands(source, 1), mode)


@pytest.mark.parametrize("sign", ["si", "ui"])
@pytest.mark.parametrize("integer", INTEGERS[:4])
@pytest.mark.parametrize("real", FLOATS[:4])
def test_between_kinds(sign, integer, real):
    (values,), top = operands(real, 1), 2.0 ** (width(integer) - (sign == "si"))
    wide = values.astype(np.float64)
    values[~((wide < top) & (wide > (-top if sign == "si" else -1)))] = 1
    check_cast(f"fpto{sign}", real, integer, values)
    check_cast(f"{sign}tofp", integer, real, *operands(integer, 1))


@pytest.mark.parametrize(("real", "kept"), [(a, b) for a in FLOATS[:4] for b in INTEGERS[:3] if width(b) < width(a)])
def test_low_bits_of_a_float(real, kept):
    (values,), whole = operands(real, 1), f"i{width(real)}"
    values[np.isnan(values)] = 1
    body = f"""%sum = arith.addf %a, %a : {real}
        %bits = arith.bitcast %sum : {real} to {whole}
        %r = arith.trunci %bits : {whole} to {kept}"""
    check(body, [(real, values)], kept)


@pytest.mark.parametrize("ty", ["f16", "bf16", "vector<2xbf16>"])
def test_fma_on_an_old_chip(ty):
    check(f"%r = math.fma %a, %b, %c : {ty}", [(ty, it) for it in operands(ty, 3)], ty, chip="sm_75")
