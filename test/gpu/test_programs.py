"""Whole programs print on the GPU what they print in the simulator."""

import re
import subprocess
import sys

import pytest
from support import CHIP, ROOT, needs_chip, needs_gpu

SIMULATE = ROOT / "test/simulate"
# Those that are no whole programs, that race, or that are for AMD.
LEFT_OUT = {"drivers", "tile", "out", "products.mlir", "race.mlir", "scale.mlir"}
EXAMPLES = [
    path
    for path in sorted((ROOT / "examples").rglob("*.mlir"))
    if not LEFT_OUT & set(path.parts[-2:]) and "-amd-" not in path.name
]
SHOW = (SIMULATE / "Inputs/show.mlir").read_text()
TESTS = [SIMULATE / f"{name}.mlir" for name in ["lanes", "reductions", "ordering", "parallel-loops", "complex", "cuda"]]


def output_of(*command, text="", folder=None):
    result = subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return re.sub(r"base@ = 0x[0-9a-f]+", "", result.stdout)


def check(program):
    simulated = output_of("gpuir", "run", "-", "--target", CHIP, "--simulate", text=program)
    first = ["--gpu-tensors-to-launches-pipeline"] if "tensor<" in program else []
    pipeline = [*first, "--gpu-launch-sink-index-computations", f"--gpu-lower-to-nvvm-pipeline=cubin-chip={CHIP}"]
    lowered = output_of("gpuir-opt", *pipeline, text=program)
    assert simulated
    needs_gpu()
    assert output_of("gpuir", "run", "-", "--target", CHIP, text=program) == simulated
    assert output_of("gpuir-runner", "--entry-point-result=void", text=lowered) == simulated


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example(path):
    check(output_of(sys.executable, ROOT / "utils/example", path))


@pytest.mark.parametrize("path", TESTS, ids=lambda path: path.stem)
def test_simulators_test(path):
    needs_chip(90)
    program = path.read_text()
    check(program if "complex<" in program else program + SHOW)


def test_reductions():
    check(output_of(sys.executable, SIMULATE / "Inputs/reductions.py", "32"))


def test_tutorial(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    for name, text in re.findall(r"```\w+\n// (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text.replace("// gpu.barrier", "gpu.barrier").replace("sm_90", CHIP))
    output_of("gpuir", "compile", "transpose.mlir", "--target", CHIP, "--emit", "header", folder=tmp_path)
    (tmp_path / "runtime.c").write_text(output_of("gpuir", "runtime", "cuda"))
    output_of("cc", "main.c", "runtime.c", "-pthread", "-ldl", "-lm", "-o", "transpose", folder=tmp_path)
    needs_gpu()
    assert output_of(tmp_path / "transpose") == "1024\n"


def test_printf_widths_from_arguments():
    check("""func.func @main() {
      %c1 = arith.constant 1 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%a = %c1, %b = %c1, %c = %c1) {
        %six = arith.constant 6 : i32
        %two = arith.constant 2 : i32
        %real = arith.constant 2.5 : f32
        gpu.printf "[%*d] %d\\n", %six, %two, %six : i32, i32, i32
        gpu.printf "[%.*f] %d\\n", %two, %real, %six : i32, f32, i32
        gpu.printf "[%*.*f] [%a] [%G] [%+hd] %d\\n", %six, %two, %real, %real, %real, %two, %six : i32, i32, f32, f32, f32, i32, i32
        gpu.terminator
      }
      return
    }""")
