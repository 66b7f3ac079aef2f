"""Compares `gpuir targets` with the output of llvm_chips.cpp, on standard input, and with llc."""

import json
import re
import subprocess
import sys
from typing import Any


def run(*command: str, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def targets(*arguments: str) -> Any:
    return json.loads(run("gpuir", "targets", "--format", "json", *arguments))


def llc_names(triple: str) -> list[set[str]]:
    """Those of the chips and those of the features."""
    parts = run("llc", f"-mtriple={triple}", "-mcpu=help").split("Available ")[1:3]
    return [set(re.findall(r"^  (\S+)", part, re.MULTILINE)) for part in parts]


chips = targets()["chips"]
clang = {name: rest for name, *rest in map(str.split, sys.stdin)}
amd = {name: chip["chip"] for chip in chips if chip["vendor"] == "AMD" for name in [chip["chip"], *chip["aliases"]]}
assert amd == {name: canonical for name, (canonical, *_) in clang.items()}
for name in set(amd.values()):
    assert set(targets(name)["features"]) == set(clang[name][1:]), name

nvidia = {chip["chip"]: chip["oldest_ptx"] for chip in chips if chip["vendor"] == "NVIDIA"}
assert set(nvidia) == llc_names("nvptx64")[0]
for name, version in nvidia.items():
    assert f".version {version}\n" in run("llc", "-mtriple=nvptx64", f"-mcpu={name}"), name

# Each of LLVM's features is accepted. Turning off both wave sizes would be a contradiction.
for triple, chip in [("amdgcn", "gfx1100"), ("r600", "cayman"), ("nvptx64", "sm_80")]:
    targets(chip, "--features=" + ",".join(f"-{name}" for name in llc_names(triple)[1] - {"wavefrontsize32"}))
