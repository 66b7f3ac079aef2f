"""Simulates each example on the chips named, before and after lowering, and compares with its `// prints:` lines.

`0x...` in such a line stands for an address. A `// chips:` line limits an example to those chips.
"""

import difflib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXAMPLES = ROOT / "examples"
# Drivers are no programs alone, the tile dialect has no meaning, Ninja writes to out, and opt.rs reads products.mlir.
OTHERS = {"drivers", "tile", "out", "products.mlir"}
# What to replace in an example before it runs.
EDITS = {
    "race.mlir": {"// gpu.barrier": "gpu.barrier"},
    # The simulator runs no assembly but gpuir's own.
    "ll-amd-dot-lds.mlir": {
        'llvm.inline_asm "v_fma_f32 $0, $1, $2, $3", "=v,v,v,v" %a, %v, %acc': "llvm.intr.fma(%a, %v, %acc)"
    },
    # Four of the 512 blocks compute all that is printed; the rest are too slow for an unoptimized build.
    "fn-nv-wmma-matmul.mlir": {
        "array<i32: 16, 32, 1>": "array<i32: 2, 2, 1>",
        "%columns = arith.constant 16": "%columns = arith.constant 2",
        "%rows = arith.constant 32": "%rows = arith.constant 2",
    },
}


class Failure(Exception):
    pass


def output_of(command: list[str], text: str = "") -> str:
    environment = os.environ | {"GPUIR_SIMULATE": "1"}
    result = subprocess.run(command, input=text, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0 or result.stderr:
        raise Failure(f"`{' '.join(command)}` ended with {result.returncode}\n{result.stderr}")
    return result.stdout


def stated(key: str, program: str) -> list[str]:
    return re.findall(rf"^ *// {key}: (.*)$", program, re.MULTILINE)


def suits(name: str, program: str, chip: str) -> bool:
    other_vendor = "-amd-" if chip.startswith("sm_") else "-nv-"
    return other_vendor not in name and all(chip in chips.split() for chips in stated("chips", program))


def compare(expected: list[str], output: str, stage: str) -> None:
    printed = [re.sub(r"0x[0-9a-f]+", "0x...", line).rstrip() for line in output.splitlines()]
    if printed != expected:
        raise Failure("\n".join(difflib.unified_diff(expected, printed, "stated", stage, lineterm="")))


def check(program: str, chip: str) -> None:
    expected = stated("prints", program)
    if not expected:
        raise Failure("neither it nor a driver has a `// prints:` line")
    compare(expected, output_of(["gpuir", "run", "-", "--target", chip, "--simulate"], program), "before lowering")
    pipeline = "nvvm-pipeline=cubin-chip" if chip.startswith("sm_") else "rocdl-pipeline=chip"
    first = ["--gpu-tensors-to-launches-pipeline"] if "linalg." in program else []
    lowered = output_of(["gpuir-opt", *first, f"--gpu-lower-to-{pipeline}={chip}"], program)
    compare(expected, output_of(["gpuir-runner", "--entry-point-result=void"], lowered), "after lowering")


def main() -> int:
    status = 0
    for path in sorted(EXAMPLES.rglob("*.mlir")):
        if OTHERS & {path.parent.name, path.name}:
            continue
        program = output_of([sys.executable, str(ROOT / "utils" / "example"), str(path)])
        for old, new in EDITS.get(path.name, {}).items():
            program = program.replace(old, new)
        for chip in sys.argv[1:]:
            if not suits(path.name, program, chip):
                continue
            try:
                check(program, chip)
                print(f"{path.stem} on {chip}: ok")
            except Failure as failure:
                print(f"{path.relative_to(ROOT)} on {chip}: {failure}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
