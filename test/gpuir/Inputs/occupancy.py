"""Compares the occupancy of `gpuir compile` with LLVM's for the given AMD chips, and with NVIDIA's published limits."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any


def kernel(name: str, threads: int, shared: int, body: str) -> str:
    """`body` may use the pointer %p."""
    return f"""
    llvm.mlir.global internal @{name}_shared() {{addr_space = 3 : i32}} : !llvm.array<{shared} x i8>
    gpu.func @{name}(%p: !llvm.ptr, %i: i32) kernel attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
      %start = llvm.mlir.addressof @{name}_shared : !llvm.ptr<3>
      %at = llvm.getelementptr %start[%i] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i8
      llvm.store volatile %i, %at : i32, !llvm.ptr<3>
      {body}
      gpu.return
    }}"""


def compiled(kernels: list[str], *flags: str) -> dict[str, Any]:
    Path("in.mlir").write_text(f"gpu.module @m {{{''.join(kernels)}}}")
    report = json.loads(subprocess.check_output(["gpuir", "compile", "in.mlir", "--format=json", *flags]))
    return {kernel["name"]: kernel for kernel in report["objects"][0]["kernels"]}


def check_amd(chip: str, features: str = "") -> None:
    cases = [(64, 4, f"v{last}") for last in [23, 32, 64, 96, 100, 128, 168, 250]]
    cases += [(256, 4, f"s{last}") for last in [70, 80, 95]]
    cases += [(threads, shared, "v1") for threads in [32, 128, 192, 704, 1024] for shared in [4, 5000, 20000, 32768]]
    clobber = 'llvm.inline_asm has_side_effects "", "~{{{}}}" : () -> ()'.format
    kernels = [kernel(f"k{at}", threads, shared, clobber(last)) for at, (threads, shared, last) in enumerate(cases)]
    ours = compiled(kernels, "--target", chip, "--features", features, "--keep=kept")
    assembly = subprocess.check_output(["llc", f"-mcpu={chip}", f"-mattr={features}", f"kept/m.{chip}.bc", "-o", "-"])
    theirs = re.findall(r"\.amdhsa_kernel (\w+).*?; Occupancy: (\d+)", assembly.decode(), re.DOTALL)
    assert len(theirs) == len(cases)
    for name, waves in theirs:
        assert ours[name]["occupancy"]["waves"] == int(waves), (chip, features, waves, ours[name])
    assert {it["occupancy"]["limited_by"] for it in ours.values()} >= {None, "registers", "shared_memory"}


def check_nvidia() -> None:
    """An SM of sm_90 has 64 warps, 32 blocks, 65,536 registers and 228 KiB, of which each block reserves one."""
    many = """%v = llvm.load volatile %p : !llvm.ptr -> vector<100xi32>
              gpu.barrier
              llvm.store volatile %v, %p : vector<100xi32>, !llvm.ptr"""
    cases = {"full": (256, 4, ""), "small": (32, 4, ""), "shared": (128, 40000, ""), "heavy": (128, 4, many)}
    ours = compiled([kernel(name, *case) for name, case in cases.items()], "--target=sm_90")
    by_registers = 65536 // 4 // (-(-ours["heavy"]["registers"] // 8) * 8 * 32) * 4
    expected = {
        "full": (64, 8, None),
        "small": (32, 32, "block_size"),
        "shared": (20, 5, "shared_memory"),
        "heavy": (by_registers, by_registers // 4, "registers"),
    }
    for name, (waves, blocks, limit) in expected.items():
        found = ours[name]["occupancy"]
        assert (found["fraction"], found["blocks"], found["limited_by"]) == (waves / 64, blocks, limit), (name, found)


for argument in sys.argv[1:]:
    check_amd(*argument.split(","))
check_nvidia()
