"""Ops between the lanes of a warp, atomics, and NVIDIA's own scalar ops, against the simulator."""

import numpy as np
import pytest
from support import assert_same, check, in_each_thread, needs_chip, parts, samples

COUNT = 512
CHANCE = np.random.default_rng
ALL = "%all = arith.constant -1 : i32\n"
SMALL = CHANCE(0).integers(-3, 4, COUNT)


def any_of(*types):
    return [(ty, samples(parts(ty)[1], COUNT * parts(ty)[0], seed)) for seed, ty in enumerate(types)]


def by_warp(choices):
    return ("i32", CHANCE(1).choice(choices, COUNT // 32).repeat(32))


@pytest.mark.parametrize("ty", ["i8", "i32", "f16", "f32", "i64", "f64"])
@pytest.mark.parametrize("mode", ["xor", "up", "down", "idx"])
def test_shuffle(mode, ty):
    body = f"""%width = arith.constant 32 : i32
        %moved, %valid = gpu.shuffle {mode} %a, %b, %width : {ty}
        %r = arith.select %valid, %moved, %a : {ty}"""
    check(body, [*any_of(ty), by_warp(range(32))], ty)


@pytest.mark.parametrize("mode", ["bfly", "up", "down", "idx"])
def test_segmented_shuffle(mode):
    body = f"""%s = nvvm.shfl.sync {mode} %all, %a, %b, %c {{return_value_and_is_valid}} : i32 -> !llvm.struct<(i32, i1)>
        %moved = llvm.extractvalue %s[0] : !llvm.struct<(i32, i1)>
        %valid = llvm.extractvalue %s[1] : !llvm.struct<(i32, i1)>
        %wide = arith.extui %valid : i1 to i32
        %r = vector.from_elements %moved, %wide : vector<2xi32>"""
    segments = [(32 - size) << 8 | clamp for size in (4, 8, 32) for clamp in (0, 5, 31)]
    check(ALL + body, [*any_of("i32"), ("i32", CHANCE(2).integers(0, 40, COUNT)), by_warp(segments)], "vector<2xi32>")


@pytest.mark.parametrize(("offset", "size"), [(1, 32), (31, 32), (3, 16), (5, 8)])
def test_rotate(offset, size):
    body = f"%moved, %valid = gpu.rotate %a, {offset}, {size} : i32\n%r = arith.select %valid, %moved, %a : i32"
    check(body, any_of("i32"), "i32")


REDUCTIONS = [(op, ty) for op in ["add", "mul", "minsi", "maxui", "and", "xor"] for ty in ["i8", "i32", "i64"]]
REDUCTIONS += [(op, ty) for op in ["add", "maximumf", "minnumf"] for ty in ["f16", "f32", "f64"]]


@pytest.mark.parametrize(("op", "ty"), REDUCTIONS)
@pytest.mark.parametrize(
    ("form", "block"),
    [
        ("subgroup_reduce {} %a uniform", 64),
        ("subgroup_reduce {} %a", 40),
        ("subgroup_reduce {} %a cluster(size = 4, stride = 2)", 32),
        ("all_reduce {} %a uniform {{}}", 128),
        ("all_reduce {} %a uniform {{}}", 40),
    ],
)
def test_reductions(form, block, op, ty):
    # Sums of small whole numbers are exact in any order.
    values = CHANCE(3).integers(1, 9, 640) if ty[0] == "f" else samples(ty, 640, 3) | (op == "mul")
    check(f"%r = gpu.{form.format(op)} : ({ty}) -> {ty}", [(ty, values)], ty, block=block)


def test_reduction_in_a_branch():
    body = """%r = scf.if %b -> i32 {
          %sum = gpu.subgroup_reduce add %a : (i32) -> i32
          scf.yield %sum : i32
        } else {
          %lane = gpu.subgroup_broadcast %a, first_active_lane : i32
          scf.yield %lane : i32
        }"""
    check(body, any_of("i32", "i1"), "i32")


@pytest.mark.parametrize(
    ("op", "result"),
    [
        *[(f"vote.sync {kind} %all, %b -> i1", "i1") for kind in ["any", "all", "uni"]],
        ("vote.sync ballot %all, %b -> i32", "i32"),
        ("match.sync any %all, %a : i32 -> i32", "i32"),
        ("elect.sync -> i1", "i1"),
        *[(f"redux.sync {kind} %a, %all : i32 -> i32", "i32") for kind in ["add", "min", "umin", "umax", "or"]],
        *[(f"read.ptx.sreg.lanemask.{kind} : i32", "i32") for kind in ["eq", "lt", "le", "gt", "ge"]],
    ],
)
def test_votes(op, result):
    needs_chip(90 if "elect" in op else 80)
    flags = np.concatenate([np.zeros(32), np.ones(32), SMALL[64:] & 1])
    check(f"{ALL}%r = nvvm.{op}", [("i32", SMALL), ("i1", flags)], result)


@pytest.mark.parametrize("mode", ["default", "f4e", "b4e", "rc8", "ecl", "ecr", "rc16"])
def test_permute(mode):
    operands = "%a, %b, %c" if mode in ("default", "f4e", "b4e") else "%a, %b"
    check(f"%r = nvvm.prmt <{mode}> {operands} : i32", any_of("i32", "i32", "i32"), "i32")


@pytest.mark.parametrize("left", ["signed", "unsigned"])
@pytest.mark.parametrize("right", ["signed", "unsigned"])
@pytest.mark.parametrize(("ways", "half"), [(4, ""), (2, "{b_hi = false}"), (2, "{b_hi = true}")])
def test_dot_products(ways, half, left, right):
    ty = f"vector<{ways}xi{32 // ways}>"
    body = f"%r = nvvm.dot.accumulate.{ways}way %a <{left}>, %b <{right}>, %c {half} : {ty}, vector<4xi8>"
    check(body, any_of(ty, "vector<4xi8>", "i32"), "i32")


def rounding(mode, more=""):
    return f"{{rnd = #nvvm.fp_rnd_mode<{mode}>{more}}}"


FINITE, RELU = ", sat = #nvvm.sat_mode<satfinite>", ", relu = true"
CONVERSIONS = [
    *[
        (f"f32x2.to.{ty}x2 %a, %b {rounding(mode, more)} : vector<2x{ty}>", ["f32", "f32"], f"vector<2x{ty}>")
        for ty in ["f16", "bf16"]
        for mode in ["rn", "rz"]
        for more in ["", FINITE, RELU]
    ],
    *[(f"float.to.tf32 %a {rounding(mode)}", ["f32"], "i32") for mode in ["rna", "rn", "rz"]],
    (f"float.to.tf32 %a {rounding('rna', FINITE)}", ["f32"], "i32"),
    (f"float.to.tf32 %a {rounding('rn', RELU)}", ["f32"], "i32"),
    *[
        case
        for ty in ["f8E4M3FN", "f8E5M2"]
        for relu in ["", "{relu = true}"]
        for case in [
            (f"f32x2.to.f8x2 %a, %b {rounding('rn', FINITE + (relu and RELU))} : i16 ({ty})", ["f32", "f32"], "i16"),
            (f"f16x2.to.f8x2 %a {relu} : vector<2xf16> -> i16 ({ty})", ["vector<2xf16>"], "i16"),
            (f"f8x2.to.f16x2 %a {relu} : vector<2xi8> ({ty}) -> vector<2xf16>", ["vector<2xi8>"], "vector<2xf16>"),
        ]
    ],
]


@pytest.mark.parametrize(("op", "types", "result"), CONVERSIONS)
def test_conversions(op, types, result):
    needs_chip(90)
    if "<rna>" in op:
        # As a float, so that all NaNs are alike.
        check(f"%bits = nvvm.convert.{op}\n%r = arith.bitcast %bits : i32 to f32", any_of(*types), "f32")
    else:
        check(f"%r = nvvm.convert.{op}", any_of(*types), result)


def test_reciprocal():
    check("%r = nvvm.rcp.approx.ftz.f %a : f32", any_of("f32"), "f32", ulps=1)


ATOMICS = [
    (op, ty) for op in ["addi", "muli", "andi", "ori", "xori", "maxs", "minu"] for ty in ["i8", "i16", "i32", "i64"]
]
ATOMICS += [(op, ty) for op in ["addf", "mulf", "maximumf", "minnumf"] for ty in ["f16", "bf16", "f32", "f64"]]


@pytest.mark.parametrize(("op", "ty"), ATOMICS)
def test_atomics(op, ty):
    """Each four threads share a place. The values are such that their order does not matter."""
    memory = f"memref<64x{ty}, 3>"
    body = f"""%places = memref.get_global @places : {memory}
        %own = gpu.thread_id x
        %count = arith.constant 16 : index
        %shared = arith.remui %own, %count : index
        memref.store %b, %places[%own] : {memory}
        gpu.barrier
        %old = memref.atomic_rmw {op} %a, %places[%shared] : ({ty}, {memory}) -> {ty}
        gpu.barrier
        %r = memref.load %places[%own] : {memory}"""
    inputs = any_of(ty, ty) if ty[0] == "i" else [(ty, np.where(SMALL, SMALL, 2)), (ty, abs(SMALL[::-1]) + 1)]
    declaration = f'memref.global "private" @places : {memory} {{alignment = 8}}'
    assert_same(*in_each_thread(body, inputs, ty, block=64, declarations=declaration), inputs)
