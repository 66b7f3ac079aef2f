"""Compares the table of `gpuir compile` for a file of one kernel with what the vendors' tools report."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any


def run(*command: str) -> str:
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)


def compiled(chip: str, *flags: str) -> Any:
    return json.loads(run("gpuir", "compile", sys.argv[1], "--target", chip, "--format=json", *flags))["objects"][0]


def number(pattern: str, text: str) -> int:
    return int(re.findall(pattern, text)[0])


def check(kernel: dict[str, Any], **expected: int) -> None:
    assert expected["spills"] > 0 and expected["shared_memory"] == 400, expected
    assert {key: kernel[key] for key in expected} == expected, (kernel, expected)


for chip in ["sm_80", "sm_90a", "sm_100"]:
    cubin = compiled(chip, "--depfile=read.d")
    ptxas = next(word for word in Path("read.d").read_text().split() if word.endswith("/ptxas"))
    log = run(ptxas, "-v", "-O2", "-arch", chip, compiled(chip, "--emit=isa")["file"])
    check(
        cubin["kernels"][0],
        registers=number(r"Used (\d+) registers", log),
        shared_memory=number(r"(\d+) bytes smem", log),
        scratch=number(r"(\d+) bytes stack frame", log),
        spills=number(r"(\d+) bytes spill stores", log) // 4,
    )
    assert json.loads(run("gpuir", "inspect", cubin["file"], "--format=json"))["objects"][0]["chip"] == chip

hsaco = compiled("gfx90a")
notes = run("llvm-readelf", "--notes", hsaco["file"])
check(
    hsaco["kernels"][0],
    registers=number(r"\.vgpr_count: +(\d+)", notes),
    scalar_registers=number(r"\.sgpr_count: +(\d+)", notes),
    shared_memory=number(r"\.group_segment_fixed_size: +(\d+)", notes),
    scratch=number(r"\.private_segment_fixed_size: +(\d+)", notes),
    spills=number(r"\.vgpr_spill_count: +(\d+)", notes) + number(r"\.sgpr_spill_count: +(\d+)", notes),
)
