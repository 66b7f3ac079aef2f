"""Whole programs on scalars, vectors and memrefs, with a kernel."""

import random

from .body import ELEMENTS, FLOATS, KINDS, WIDTHS, Body, Grammar, Statement, View, listed, parts
from .control import branches, call, conditional, finish_region, for_loop, while_loop
from .memory import access, allocation, loop_nest, reshape, subview
from .scalars import affine_op, basis_op, cast, division, extended, float_cast, float_op, integer_op, select, shift
from .vectors import contraction, rearrange, reduction, transfer, vector_access

WORKGROUP = "#gpu.address_space<workgroup>"
NESTING: list[Statement] = [for_loop, while_loop, conditional, branches, loop_nest]
STATEMENTS: list[Statement] = [
    *[integer_op, integer_op, division, shift, extended, cast, cast, select, float_op, float_cast, affine_op, basis_op],
    *[call, access, access, allocation, subview, reshape, transfer, vector_access, rearrange, rearrange, reduction],
    *[contraction, *NESTING],
]
GRAMMAR = Grammar(STATEMENTS, NESTING)


def with_arguments(b: Body) -> str:
    types = ["i32", "index", *b.chance.sample(["i8", "i16", "i32", "i64", "index", "f32", "f16", "f64"], 3)]
    arguments = [f"{b.offer(b.name(), ty)}: {ty}" for ty in types]
    for _ in range(2):
        sizes = b.chance.choice([[8], [4, 6], [5, 4], [2, 3, 4]])
        strides: list[int | None] = [*[None] * (len(sizes) - 1), b.chance.choice([1, 1, None])]
        is_dense = b.chance.random() < 0.5
        b.views.append(View(sizes, b.chance.choice(ELEMENTS), None if is_dense else strides, 0 if is_dense else None))
        b.views[-1].name = b.name()
        arguments.append(f"{b.views[-1].name}: {b.views[-1].type}")
    return listed(arguments)


def helper(chance: random.Random, name: str, ty: str) -> str:
    b = Body(chance, GRAMMAR)
    b.statements = [integer_op, cast, select, division, conditional, for_loop, branches]
    header = f"func.func private {name}({b.offer(b.name(), ty)}: {ty}, {b.offer(b.name(), 'i32')}: i32) -> {ty} {{"
    finish_region(b, [ty], "return")
    return "\n".join([header, *b.lines, "}\n"])


def function(chance: random.Random, name: str, callees: list[tuple[str, str]]) -> str:
    b = Body(chance, GRAMMAR)
    arguments, b.callees = with_arguments(b), callees
    b.fill(chance.randint(4, 14))
    names, types = zip(*dict.fromkeys([*b.values[-3:], *chance.sample(b.values, 3)]), strict=True)
    b.line(f"return {listed(names)} : {listed(types)}")
    return "\n".join([f"func.func {name}({arguments}) -> ({listed(types)}) {{", *b.lines, "}\n"])


def collective(b: Body, threads: int, thread: str, shared: str) -> None:
    value, way = b.value("i32"), b.chance.randrange(4)
    if way == 0:
        b.emit(f"gpu.all_reduce {b.chance.choice(KINDS)} {value} uniform {{}} : (i32) -> i32", "i32")
    elif way == 1 and threads % 64 == 0:
        cluster = b.chance.choice(["", "", " cluster(size = 4)", " cluster(size = 4, stride = 2)"])
        b.emit(f"gpu.subgroup_reduce {b.chance.choice(KINDS)} {value}{cluster} : (i32) -> i32", "i32")
    elif way == 2 and threads % 64 == 0:
        ty, (moved, is_valid) = b.chance.choice(["i32", "f32", "i64", "i16"]), (b.name(), b.name())
        mode, value = b.chance.choice(["xor", "up", "down", "idx"]), b.value(ty)
        operands = f"{value}, {b.constant('i32', b.chance.choice([1, 2, 5, 16]))}, {b.constant('i32', 32)}"
        b.line(f"{moved}, {is_valid} = gpu.shuffle {mode} {operands} : {ty}")
        b.emit(f"arith.select {is_valid}, {moved}, {value} : {ty}", ty)
    else:
        b.line(f"memref.store {value}, %shared[{thread}] : {shared}")
        b.line("gpu.barrier")
        b.emit(f"memref.load %shared[{b.below(threads)}] : {shared}", "i32")
        b.line("gpu.barrier")


def launch(chance: random.Random, name: str) -> str:
    """A function that launches a kernel, each of whose threads stores one value."""
    b, threads = Body(chance, GRAMMAR), chance.choice([1, 5, 32, 64, 64, 96, 128])
    arguments, shared, out = with_arguments(b), f"memref<{threads}xi32, {WORKGROUP}>", f"memref<2x{threads}xi32>"
    one, two, count = (b.constant("index", it) for it in (1, 2, threads))
    blocks = f"blocks(%bx, %by, %bz) in (%gx = {two}, %gy = {one}, %gz = {one})"
    sizes = f"{blocks} threads(%tx, %ty, %tz) in (%sx = {count}, %sy = {one}, %sz = {one})"
    b.is_kernel = True
    with b.region(f"gpu.launch {sizes} workgroup(%shared: {shared}) {{"):
        b.values += [("%bx", "index"), ("%tx", "index")]
        total = b.emit("arith.index_cast %tx : index to i32", "i32")
        for _ in range(chance.randint(1, 3)):
            b.fill(chance.randint(0, 4))
            collective(b, threads, "%tx", shared)
            total = b.emit(f"arith.addi {total}, {b.value('i32')} : i32", "i32")
        b.line(f"memref.store {total}, %out[%bx, %tx] : {out}")
        b.line("gpu.terminator")
    return "\n".join([f"func.func {name}({arguments}, %out: {out}) {{", *b.lines, "  return", "}\n"])


def widened(b: Body, value: str, ty: str) -> str:
    """A value, or a vector's last element, as an i64. All NaNs and zeros give 0."""
    shape, element = parts(ty)
    if shape:
        value = b.hidden(f"vector.extract {value}[{listed([size - 1 for size in shape])}] : {element} from {ty}")
    if element not in FLOATS:
        op = {"i64": "bitcast", "index": "index_cast"}.get(element, "extsi")
        return b.hidden(f"arith.{op} {value} : {element} to i64")
    wide = value if element == "f64" else b.hidden(f"arith.extf {value} : {element} to f64")
    is_number = b.hidden(f"arith.cmpf one, {wide}, {b.constant('f64', 0.0)} : f64")
    bits = b.hidden(f"arith.bitcast {wide} : f64 to i64")
    return b.hidden(f"arith.select {is_number}, {bits}, {b.constant('i64', 0)} : i64")


def kernel(chance: random.Random) -> tuple[str, int, int]:
    """The kernel @k for two blocks, its block size, and how many of its values each thread stores."""
    b, threads = Body(chance, GRAMMAR), chance.choice([5, 32, 64, 64, 96, 128])
    b.is_kernel, shared = True, f"memref<{threads}xi32, {WORKGROUP}>"
    block, thread = b.emit("gpu.block_id x", "index"), b.emit("gpu.thread_id x", "index")
    inputs = [View([2, threads], element, None, 0) for element in ("i32", "i64")]
    for view in inputs:
        view.name = b.name()
        b.emit(f"memref.load {view.name}[{block}, {thread}] : {view.type}", view.element)
    b.views.append(inputs[0])
    for _ in range(chance.randint(1, 3)):
        b.fill(chance.randint(3, 12))
        collective(b, threads, thread, shared)
    results = [it for it in b.values[4:] if parts(it[1])[1] in {*WIDTHS, *FLOATS, "i1"}]
    out = f"memref<2x{threads}x{len(results)}xi64>"
    for at, result in enumerate(results):
        bits = widened(b, *result)
        # The branch makes an undefined value a fault.
        is_set = b.hidden(f"arith.cmpi ne, {bits}, {b.constant('i64', 0)} : i64")
        with b.region(f"scf.if {is_set} {{"):
            b.line(f"memref.store {bits}, %out[{block}, {thread}, {b.constant('index', at)}] : {out}")
    parameters = listed([*(f"{view.name}: {view.type}" for view in inputs), f"%out: {out}"])
    header = f"gpu.module @m {{ gpu.func @k({parameters}) workgroup(%shared: {shared}) kernel {{"
    return "\n".join([header, *b.lines, "  gpu.return", "} }\n"]), threads, len(results)


def program(seed: int, functions: int = 4) -> str:
    chance = random.Random(seed)
    callees = [(f"@helper{number}", chance.choice(["i32", "i64", "index"])) for number in range(2)]
    texts = [helper(chance, *callee) for callee in callees]
    texts += [function(chance, f"@function{number}", callees) for number in range(functions)]
    return "".join([*texts, launch(chance, "@launch")])
