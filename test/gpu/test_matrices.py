"""The simulator's lane layouts of the tensor cores, against the GPU's. Small whole numbers keep each sum exact."""

import numpy as np
import pytest
from support import CHIP, assert_same, check, needs_chip, on_both, parts

CHANCE = np.random.default_rng


def small(ty, threads=32, seed=0):
    return ty, CHANCE([seed, *ty.encode()]).integers(-3, 4, threads * parts(ty)[0])


def fragments(shape, element, accumulator, kept=1):
    m, n, k = shape
    per_register = {"f16": 2, "bf16": 2, "i8": 4, "f32": 1, "f64": 1}[element]
    a, b = (f"vector<{size // 32 // per_register}x{per_register}x{element}>" for size in (int(m * k * kept), n * k))
    return [a, b, f"vector<{m * n // 64}x2x{accumulator}>"]


@pytest.mark.parametrize(
    ("shape", "element", "accumulator"),
    [
        *[([16, 8, k], "f16", accumulator) for k in (8, 16) for accumulator in ("f16", "f32")],
        *[([16, 8, k], "bf16", "f32") for k in (8, 16)],
        *[([16, 8, k], "f32", "f32") for k in (4, 8)],
        *[(shape, "i8", "i32") for shape in ([8, 8, 16], [16, 8, 16], [16, 8, 32])],
        ([8, 8, 4], "f64", "f64"),
    ],
)
def test_mma(shape, element, accumulator):
    needs_chip(80)
    types = fragments(shape, element, accumulator)
    attributes = f"mmaShape = {shape}{', tf32Enabled' if element == 'f32' else ''}"
    body = f"%r = nvgpu.mma.sync(%a, %b, %c) {{{attributes}}} : ({', '.join(types)}) -> {types[2]}"
    check(body, [small(ty, seed=seed) for seed, ty in enumerate(types)], types[2], ulps=0.5)


@pytest.mark.parametrize(
    ("shape", "element", "accumulator", "selector"),
    [
        *[([16, 8, k], "f16", ty, selector) for k in (16, 32) for ty in ("f16", "f32") for selector in (0, 1)],
        ([16, 8, 32], "i8", "i32", 0),
        ([16, 8, 32], "i8", "i32", 1),
        ([16, 8, 64], "i8", "i32", 0),
    ],
)
def test_sparse_mma(shape, element, accumulator, selector):
    needs_chip(80)
    types = fragments(shape, element, accumulator, 0.5)
    nibbles = CHANCE(4).choice([0b0100, 0b1000, 0b1100, 0b1001, 0b1101, 0b1110], (64, 4))
    metadata = ("vector<2xi16>", nibbles @ [1, 16, 256, 4096])
    body = f"""%r = nvgpu.mma.sp.sync(%a, %b, %c) metadata(%d) {{mmaShape = {shape}, sparsitySelector = {selector} : i32}}
        : ({", ".join(types)}) -> {types[2]}"""
    check(body, [*(small(ty, seed=seed) for seed, ty in enumerate(types)), metadata], types[2], ulps=0.5)


def staged(name, ty, rows):
    """Declares workgroup memory, and gives the ops that store each thread's value as a row of it."""
    count, element = parts(ty)
    memory = f"memref<{rows}x{count}x{element}, 3>"
    declaration = f'memref.global "private" @{name} : {memory} {{alignment = 1024}}\n'
    return (
        declaration,
        f"""%{name}_rows = memref.get_global @{name} : {memory}
        vector.store %{name}, %{name}_rows[%thread, %first] : {memory}, {ty}
        %{name}_index = memref.extract_aligned_pointer_as_index %{name}_rows : {memory} -> index
        %{name}_start = arith.index_cast %{name}_index : index to i64
        nvvm.fence.proxy {{kind = #nvvm.proxy_kind<async>}}
        gpu.barrier\n""",
    )


@pytest.mark.parametrize("transpose", ["false", "true"])
@pytest.mark.parametrize("tiles", [1, 2, 4])
def test_ldmatrix(tiles, transpose):
    needs_chip(90)
    (declaration, stores), result = staged("a", "vector<8xf16>", 32), f"vector<{tiles}x2xf16>"
    body = f"""%r = nvgpu.ldmatrix %a_rows[%thread, %first] {{numTiles = {tiles} : i32, transpose = {transpose}}}
        : memref<32x8xf16, 3> -> {result}"""
    check(stores + body, [("vector<8xf16>", np.arange(256))], result, declarations=declaration)


@pytest.mark.parametrize("layout", ["row", "col"])
@pytest.mark.parametrize("tiles", [1, 2, 4])
def test_stmatrix(tiles, layout):
    needs_chip(90)
    declaration, stores = staged("a", "vector<4xi32>", 32)
    body = f"""%words:4 = vector.to_elements %b : vector<4xi32>
        %id = arith.index_cast %thread : index to i64
        %start = llvm.inttoptr %a_start : i64 to !llvm.ptr<3>
        %row = llvm.getelementptr %start[%id] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, vector<4xi32>
        nvvm.stmatrix %row, {", ".join(f"%words#{at}" for at in range(tiles))} {{layout = #nvvm.mma_layout<{layout}>,
          eltType = #nvvm.ld_st_matrix_elt_type<b16>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>}}
          : !llvm.ptr<3>{", i32" * tiles}
        gpu.barrier
        %r = vector.load %a_rows[%thread, %first] : memref<32x4xi32, 3>, vector<4xi32>"""
    inputs = [("vector<4xi32>", np.zeros(128)), ("vector<4xi32>", np.arange(256, dtype=np.int16).view(np.int32))]
    check(stores + body, inputs, "vector<4xi32>", declarations=declaration)


@pytest.mark.skipif(CHIP != "sm_90", reason="only sm_90 has wgmma")
@pytest.mark.parametrize("swizzle", range(4))
@pytest.mark.parametrize(
    ("element", "name", "k", "layouts"),
    [
        *[("f16", "f16", 16, (a, b)) for a in ("row", "col") for b in ("row", "col")],
        ("bf16", "bf16", 16, ("row", "col")),
        ("f32", "tf32", 8, ("row", "col")),
        ("f8E4M3FN", "e4m3", 32, ("row", "col")),
        ("i8", "s8", 32, ("row", "col")),
    ],
)
def test_wgmma(element, name, k, layouts, swizzle):
    ty, (accumulator, sums) = f"vector<{4 * k}x{element}>", ("i32", "s32") if element == "i8" else ("f32", "f32")
    (declare_a, store_a), (declare_b, store_b) = staged("a", ty, 128), staged("b", ty, 128)
    struct, result = f"!llvm.struct<({', '.join([accumulator] * 16)})>", f"vector<16x{accumulator}>"
    lines = [
        f"%fields = arith.constant {np.uint64(swizzle << 62 | 64 << 32 | 128 << 16).view(np.int64)} : i64",
        f"%four = arith.constant 4 : i64  %c_each:16 = vector.to_elements %c : {result}",
        "%field = arith.constant 0x3FFF : i64",
        *(f"%{it}_shifted = arith.shrui %{it}_start, %four : i64" for it in "ab"),
        *(f"%{it}_units = arith.andi %{it}_shifted, %field : i64" for it in "ab"),
        *(f"%{it}_descriptor = arith.ori %{it}_units, %fields : i64" for it in "ab"),
        f"%s0 = llvm.mlir.poison : {struct}",
        *(f"%s{at + 1} = llvm.insertvalue %c_each#{at}, %s{at}[{at}] : {struct}" for at in range(16)),
        "nvvm.wgmma.fence.aligned",
        f"""%sums = nvvm.wgmma.mma_async %a_descriptor, %b_descriptor, %s16, <m = 64, n = 32, k = {k}>, D[<{sums}>, <one>],
            A[<{name}>, <one>, <{layouts[0]}>], B[<{name}>, <one>, <{layouts[1]}>] : {struct} -> {struct}""",
        "nvvm.wgmma.commit.group.sync.aligned  nvvm.wgmma.wait.group.sync.aligned 0",
        *(f"%e{at} = llvm.extractvalue %sums[{at}] : {struct}" for at in range(16)),
        f"%r = vector.from_elements {', '.join(f'%e{at}' for at in range(16))} : {result}",
    ]
    inputs = [small(ty, 128, 0), small(ty, 128, 1), small(result, 128)]
    options = {"block": 128, "declarations": declare_a + declare_b, "chip": "sm_90a"}
    check(store_a + store_b + "\n".join(lines), inputs, result, ulps=0.5, **options)


@pytest.mark.parametrize("transpose", ["", ", transpose"])
@pytest.mark.parametrize(
    ("m", "n", "k", "element", "accumulator"),
    [
        *[(m, n, 16, "f16", ty) for m, n in [(16, 16), (32, 8), (8, 32)] for ty in ("f16", "f32")],
        (16, 16, 8, "f32", "f32"),
        (8, 8, 4, "f64", "f64"),
    ],
)
def test_subgroup_mma(m, n, k, element, accumulator, transpose):
    needs_chip(80)
    shapes = [(m, k, element, "A"), (k, n, element, "B"), (m, n, accumulator, "C")]
    a, b, c = (f'!gpu.mma_matrix<{rows}x{columns}x{ty}, "{role}Op">' for rows, columns, ty, role in shapes)
    factors, sums, layout = f"memref<32x32x{element}>", f"memref<32x32x{accumulator}>", "leadDimension = 32 : index"
    flags = "{a_transpose, b_transpose}" if transpose else ""
    text = f"""gpu.module @m {{ gpu.func @k(%x: {factors}, %y: {factors}, %z: {sums}) kernel {{
        %o = arith.constant 0 : index
        %a = gpu.subgroup_mma_load_matrix %x[%o, %o] {{{layout}{transpose}}} : {factors} -> {a}
        %b = gpu.subgroup_mma_load_matrix %y[%o, %o] {{{layout}{transpose}}} : {factors} -> {b}
        %c = gpu.subgroup_mma_load_matrix %z[%o, %o] {{{layout}}} : {sums} -> {c}
        %d = gpu.subgroup_mma_compute %a, %b, %c {flags} : {a}, {b} -> {c}
        %e = gpu.subgroup_mma_elementwise addf %d, %c : ({c}, {c}) -> {c}
        gpu.subgroup_mma_store_matrix %e, %z[%o, %o] {{{layout}}} : {c}, {sums}
        gpu.return }} }}"""
    types = [f"float{ty[1:]}" for ty in (element, element, accumulator)]
    arrays = [CHANCE(seed).integers(1, 5, (32, 32)).astype(ty) for seed, ty in enumerate(types)]
    simulated, real = on_both(text, "k", 1, 32, arrays)
    assert_same(simulated[2], real[2])
