"""Checks each kind of nesting at the limit and far beyond it. Usage: nesting.py DEPTH [NAME...]"""

import sys
from collections.abc import Callable

from measure import TRANSLATE, measure, opt


def nest(before: str, opening: str, inside: str, closing: str, after: str) -> Callable[[int], str]:
    """In the opening, $i counts the levels."""
    return lambda depth: (
        before + "".join(opening.replace("$i", str(i)) for i in range(depth)) + inside + closing * depth + after
    )


def attribute(opening: str, inside: str, closing: str) -> Callable[[int], str]:
    return nest("module attributes {x.a = ", opening, inside, closing, "} {}")


def argument(opening: str, inside: str, closing: str) -> Callable[[int], str]:
    return nest("llvm.func @f(!llvm.", opening, inside, closing, ")")


def region(opening: str) -> Callable[[int], str]:
    """Each level has an effect and no operand from far outside, which keeps an unoptimized build quick."""
    level = '%v$i:2 = "x.y"() : () -> (i1, index)\n' + opening + "\n"
    return nest("func.func @f() {", level, '"x.y"() : () -> ()', "}\n", "return }")


def aliases(first: str, step: str, use: str) -> Callable[[int], str]:
    def lines(depth: int) -> list[str]:
        return [step.replace("$i", str(i + 1)).replace("$h", str(i)) for i in range(depth)]

    return lambda depth: "\n".join([first, *lines(depth), use.replace("$n", str(depth))])


GENERAL = opt(
    "--cse", "--canonicalize", "--inline", "--symbol-dce", "--loop-invariant-code-motion", "--strip-debuginfo"
)
LOWER = opt("--lower-affine", "--convert-scf-to-cf", "--convert-to-llvm")
PRINT = opt("--mlir-print-debuginfo")
APPLY = "func.func @f(%x: index) -> index { %y = affine.apply affine_map<(d0) -> (", ")>(%x)\nreturn %y : index }"

CASES = {
    "modules": (nest("", "module {\n", "", "}\n", ""), [GENERAL, LOWER, TRANSLATE]),
    "generic": (nest("", '"x.y"() ({\n', "", "}) : () -> ()\n", ""), [opt("--cse", "--canonicalize"), LOWER]),
    "ifs": (region("scf.if %v$i#0 {"), [GENERAL, LOWER]),
    "loops": (region("scf.for %i$i = %v$i#1 to %v$i#1 step %v$i#1 {"), [GENERAL, LOWER]),
    "affine-loops": (region("affine.for %i$i = 0 to 2 {"), [GENERAL, LOWER]),
    "arrays": (attribute("[", "", "]"), [GENERAL, TRANSLATE]),
    "dictionaries": (attribute("{a = ", "1", "}"), [GENERAL]),
    "tuples": (attribute("tuple<", "", ">"), [GENERAL]),
    "functions": (attribute("(", "i1", ") -> ()"), [GENERAL]),
    "elements": (nest("module attributes {x.a = dense<", "[", "1", "]", "> : tensor<1xi8>} {}"), []),
    "structs": (argument("struct<(", "i8", ")>"), [GENERAL, TRANSLATE]),
    "llvm-arrays": (argument("array<1 x ", "i8", ">"), [GENERAL, TRANSLATE]),
    "locations": (nest("llvm.func @f() loc(", '"n$i"(', "unknown", ")", ")"), [PRINT, TRANSLATE]),
    "call-sites": (nest("llvm.func @f() loc(", 'callsite("f" at ', '"g"', ")", ")"), [PRINT, TRANSLATE]),
    "parentheses": (nest(APPLY[0], "(", "d0", ")", APPLY[1]), [GENERAL, LOWER]),
    "expressions": (nest(APPLY[0], "", "d0", " floordiv 3 * 5", APPLY[1]), []),
    "type-aliases": (aliases("!t0 = i8", "!t$i = tuple<!t$h>", "func.func private @f(!t$n)"), [GENERAL]),
    "location-aliases": (aliases("#l0 = loc(unknown)", '#l$i = loc("n"(#l$h))', "llvm.func @f() loc(#l$n)"), [PRINT]),
}

depth, failed = int(sys.argv[1]), False
for name in sys.argv[2:] or CASES:
    text, commands = CASES[name]
    for command, levels, status in [*((command, depth, 0) for command in commands), (opt(), 100_000, 1)]:
        run = measure(command, text(levels), 900)
        is_good = run.status == status and (status == 0 or "4096" in run.errors)
        print(
            f"{name:18}{levels:7} {command[-1]:24}{run.seconds:6.2f} s", "" if is_good else f"FAILED {run}", flush=True
        )
        failed |= not is_good
sys.exit(failed)
