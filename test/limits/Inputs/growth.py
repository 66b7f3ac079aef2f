#!/usr/bin/env python3
"""Measures the time and checks the memory of an input and of ten times that. Usage: growth.py COUNT [NAME...]"""

import sys
from collections.abc import Callable

from generated import SHAPES
from measure import TRANSLATE, measure, opt

# Linear growth gives 10, and quadratic growth up to 100.
WORST_RATIO = 22
# A shorter time is mostly noise.
LEAST_SECONDS = 0.04


def repeat(before: str, line: str, after: str = "") -> Callable[[int], str]:
    """In the line, $i counts from 1 and $h is one less. After it, $n is the count and $m one more."""

    def text(count: int) -> str:
        lines = (line.replace("$i", str(i + 1)).replace("$h", str(i)).replace("$j", str(i + 2)) for i in range(count))
        return "\n".join([before, *lines, after.replace("$n", str(count)).replace("$m", str(count + 1))])

    return text


def body(line: str, after: str = "return %v$n : i32") -> Callable[[int], str]:
    return repeat("func.func @f(%v0: i32, %c: i1, %n: index, %m: memref<?xi32>) -> i32 {", line, after + " }")


def kernels(line: str) -> Callable[[int], str]:
    return repeat("gpu.module @m {", "gpu.func @k$i(%x: f32, %c: i1) kernel { " + line + "\n gpu.return }", "}")


CHAIN = body("%v$i = arith.muli %v$h, %v0 : i32")
CONSTANTS = body("%k$i = arith.constant $i : i32\n%v$i = arith.xori %v$h, %k$i : i32")
LOOPS = body("scf.for %i = %n to %n step %n { memref.store %v0, %m[%i] : memref<?xi32> }", "return %v0 : i32")
IFS = body('scf.if %c { memref.store %v0, %m[%n] : memref<?xi32> }\n"x.y"() : () -> ()', "return %v0 : i32")
LOADS = body("%v$i = memref.load %m[%n] : memref<?xi32>\nmemref.store %v$h, %m[%n] : memref<?xi32>")
BLOCKS = body('cf.br ^b$i(%v$h : i32)\n^b$i(%v$i: i32):\n"x.y"(%v$i) : (i32) -> ()')
EXITS = body('%c$i = "x.y"() : () -> i1\ncf.cond_br %c$i, ^exit, ^b$i\n^b$i:', "cf.br ^exit\n^exit: return %v0 : i32")
TWINS = body(
    '%c$i = "x.y"() : () -> i1\ncf.cond_br %c$i, ^e$i, ^b$i\n^e$i: return %v0 : i32\n^b$i:', "return %v0 : i32"
)
CALLS = repeat("func.func private @f0() { return }", "func.func private @f$i() { call @f$h() : () -> ()\nreturn }")
CALLER = repeat(
    "func.func private @g(%x: i32) -> i32 { %y = arith.muli %x, %x : i32\nreturn %y : i32 }\nfunc.func @f(%v0: i32) -> i32 {",
    "%v$i = call @g(%v$h) : (i32) -> i32",
    "return %v$n : i32 }",
)
BRANCHING_CALLER = repeat(
    "func.func private @g(%x: i32, %c: i1) -> i32 { cf.cond_br %c, ^a, ^b\n^a: return %x : i32\n"
    "^b: %y = arith.muli %x, %x : i32\nreturn %y : i32 }\nfunc.func @f(%v0: i32, %c: i1) -> i32 {",
    "%v$i = call @g(%v$h, %c) : (i32, i1) -> i32",
    "return %v$n : i32 }",
)
LAUNCHES = repeat(
    "module attributes {gpu.container_module} {",
    "gpu.module @m$i { gpu.func @k() kernel { gpu.return } }\nfunc.func @f$i(%n: index) {"
    " gpu.launch_func @m$i::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)\nreturn }",
    "}",
)
REGIONS = body(
    "gpu.launch blocks(%a, %b, %d) in (%e = %n, %f = %n, %g = %n) threads(%o, %p, %q) in (%r = %n, %s = %n, %t = %n)"
    " { gpu.terminator }",
    "return %v0 : i32",
)
ALLOCATIONS = repeat(
    "", "func.func @f$i() { %m = memref.alloc() : memref<4xf32>\nmemref.dealloc %m : memref<4xf32>\nreturn }"
)
ASSERTS = body('cf.assert %c, "text $i"', "return %v0 : i32")
PRINTS = kernels('gpu.printf "text $i"')
MATH = kernels('%y = math.tan %x : f32\n"x.y"(%y) : (f32) -> ()')
GLOBALS = repeat(
    "",
    "llvm.mlir.global constant @g$i(1 : i32) : i32\n"
    "llvm.func @f$i() -> !llvm.ptr { %p = llvm.mlir.addressof @g$i : !llvm.ptr\nllvm.return %p : !llvm.ptr }",
)
PHIS = repeat(
    "llvm.func @f(%c: i1, %v0: i32) -> i32 {",
    "llvm.cond_br %c, ^exit(%v$h : i32), ^b$i(%v$h : i32)\n^b$i(%v$i: i32):",
    "llvm.br ^exit(%v$n : i32)\n^exit(%r: i32): llvm.return %r : i32 }",
)
ERRORS = repeat("", "func.func @f$i(%x: i32) -> i64 { return %x : i32 }")
EXPECTED = repeat("", "func.func @f$i(%x: i32) -> i64 { return %x : i32 } // expected-error {{return}}")
PIECES = repeat("", "func.func @f(%x: i32) -> i64 { return %x : i32 }\n// -----")
LINTS = repeat(
    'gpu.module @m [#rocdl.target<chip = "gfx90a">] { llvm.func @f() {',
    "%v$i = nvvm.read.ptx.sreg.tid.x : i32",
    "llvm.return } }",
)
ALIASES = repeat("", '"x.y"() {map = affine_map<(d0) -> (d0 + $i)>} : () -> () loc("f":$i:1)')
ENTRIES = repeat('"x.y"() {', "a$i = $i,", "z} : () -> ()")
RESULTS = repeat('%r:1 = "x.y"() : () -> i32\nfunc.func private @f(', "i32 {x.a},", "i32)")

TENSOR = "tensor<64xf32>"
TENSORS = repeat(
    f"func.func @f(%t0: {TENSOR}, %x: f32, %n: index, %c: i1) -> {TENSOR} {{",
    f"%a$i = tensor.insert %x into %t$h[%n] : {TENSOR}\n%e$i = tensor.extract %t$h[%n] : {TENSOR}\n"
    f"%b$i = scf.for %i = %n to %n step %n iter_args(%p = %a$i) -> {TENSOR} {{\n"
    f"%q = tensor.insert %e$i into %p[%i] : {TENSOR}\nscf.yield %q : {TENSOR} }}\n"
    f"%t$i = linalg.add ins(%b$i, %b$i : {TENSOR}, {TENSOR}) outs(%b$i : {TENSOR}) -> {TENSOR}",
    f"return %t$n : {TENSOR} }}",
)
IN_PLACE = repeat(
    f"func.func @f(%t0: {TENSOR}, %x: f32, %n: index) -> {TENSOR} {{",
    f"%e$i = tensor.extract %t$h[%n] : {TENSOR}\n%t$i = tensor.insert %e$i into %t$h[%n] : {TENSOR}",
    f"return %t$n : {TENSOR} }}",
)
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"

CASES = {
    "tensors": (TENSORS, opt(BUFFERIZE)),
    "in-place": (IN_PLACE, opt(BUFFERIZE)),
    "freed": (TENSORS, opt(BUFFERIZE, "--buffer-deallocation-pipeline")),
    "chain": (CHAIN, opt("--canonicalize", "--cse", "--convert-to-llvm", "--reconcile-unrealized-casts")),
    "constants": (CONSTANTS, opt("--canonicalize", "--cse")),
    "loops": (LOOPS, opt("--loop-invariant-code-motion", "--convert-scf-to-cf", "--convert-cf-to-llvm")),
    "ifs": (IFS, opt("--canonicalize", "--convert-scf-to-cf")),
    "loads": (LOADS, opt("--cse", "--canonicalize", "--finalize-memref-to-llvm")),
    "blocks": (BLOCKS, opt("--cse", "--canonicalize")),
    "exits": (EXITS, opt("--canonicalize", "--cse", "--convert-cf-to-llvm")),
    "twins": (TWINS, opt("--canonicalize=region-simplify=aggressive")),
    "calls": (CALLS, opt("--convert-func-to-llvm", "--symbol-dce")),
    "inline-chain": (CALLS, opt("--inline")),
    "inline-calls": (CALLER, opt("--inline")),
    "inline-blocks": (BRANCHING_CALLER, opt("--inline")),
    "launches": (LAUNCHES, opt("--gpu-to-llvm")),
    "outlining": (REGIONS, opt("--gpu-kernel-outlining")),
    "allocations": (ALLOCATIONS, opt("--finalize-memref-to-llvm")),
    "asserts": (ASSERTS, opt("--convert-cf-to-llvm")),
    "prints": (PRINTS, opt("--convert-gpu-to-nvvm")),
    "math": (MATH, opt("--convert-gpu-to-rocdl=chipset=gfx90a")),
    "globals": (GLOBALS, TRANSLATE),
    "phis": (PHIS, TRANSLATE),
    "errors": (ERRORS, opt()),
    "lints": (LINTS, opt("--lint")),
    "expected": (EXPECTED, opt("--verify-diagnostics")),
    "pieces": (PIECES, opt("--split-input-file")),
    "aliases": (ALIASES, opt("--mlir-print-debuginfo")),
    "entries": (ENTRIES, opt()),
    "arguments": (RESULTS, opt("--convert-func-to-llvm")),
    **{name: (shape, opt("--canonicalize", "--cse")) for name, shape in SHAPES.items()},
    "merged-cases": (SHAPES["switch-arguments"], opt("--canonicalize=region-simplify=aggressive")),
    "guards-upward": (SHAPES["same-guard"], opt("--canonicalize=top-down=false")),
    "blocks-upward": (BLOCKS, opt("--canonicalize=top-down=false")),
    "lowered-switch": (SHAPES["switch-arguments"], opt("--convert-to-llvm")),
    "lowered-vector": (SHAPES["wide-vector"], opt("--convert-vector-to-llvm")),
}

count, failed = int(sys.argv[1]), False
for name in sys.argv[2:] or CASES:
    text, command = CASES[name]
    small, large = (measure(command, text(size), 900) for size in (count, 10 * count))
    ratio = large.seconds / max(small.seconds, LEAST_SECONDS)
    is_good = large.kilobytes / small.kilobytes < WORST_RATIO and large.status == int(
        name in ("errors", "lints", "pieces")
    )
    print(
        f"{name:14}{small.seconds:6.2f} s{large.seconds:6.2f} s{ratio:5.0f}x",
        "" if is_good else f"FAILED {large}",
        flush=True,
    )
    failed |= not is_good
sys.exit(failed)
