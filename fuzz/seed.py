#!/usr/bin/env python3
"""Fills fuzz/corpus from the project's tests, examples and op definitions."""

import hashlib
import re
import subprocess
from pathlib import Path

MOST_BYTES = 4096
ROOT = Path(__file__).resolve().parent.parent


def texts(*patterns: str) -> list[str]:
    return [path.read_text(errors="replace") for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def add(target: str, seeds: list[str]) -> None:
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for seed in (seed.encode() for seed in seeds if len(seed) <= MOST_BYTES):
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def pieces(text: str) -> list[str]:
    """Each piece of a test without its comments, and each top-level function, since many pieces are long."""
    parts = [re.sub(r"(?m)^\s*//.*\n", "", part) for part in text.split("// -----")]
    return parts + [function for part in parts for function in re.findall(r"(?ms)^\w+\.func [^\n]*\{$.*?^\}$", part)]


def declarations(text: str) -> list[str]:
    """Each paragraph of a built-in dialect, as a user's dialect."""
    return [f'dialect own "Own."\n\n{paragraph}\n' for paragraph in text.split("\n\n")]


ir = [piece for text in texts("test/**/*.mlir", "examples/**/*.mlir") for piece in pieces(text)]
add("ir_text", ir)
add("passes", [piece for piece in ir if "expected-error" not in piece])
documents = "\n".join(texts("test/**/*.mlir", "test/**/*.test", "docs/*.md"))
add("pipeline_text", re.findall(r"builtin\.module\([^'\"`\n]*\)", documents))
add(
    "pipeline_text",
    [f"any({name}{{{values}}})" for name, values in re.findall(r"--([a-z-]+)=['\"]([^'\"\n]*)", documents)],
)
add("pipeline_text", [f"any({name})" for name in re.findall(r"(?m)^#+ `-*([a-z-]+)`", documents)])
add("definitions", ["\n// -----\n".join(texts("examples/tile/tile.ops") + [use]) for use in ir if "tile." in use])
add("definitions", [seed for text in texts("grammar/*.ops") for seed in declarations(text)])

# Code objects need `gpuir` on PATH, and those for NVIDIA need ptxas too.
for kernel in ["fn-any-saxpy", "fn-any-histogram"]:
    for chip in ["gfx90a", "gfx1100", "sm_90"]:
        output = ROOT / f"fuzz/corpus/code_object/{kernel}-{chip}"
        output.parent.mkdir(exist_ok=True)
        subprocess.run(
            ["gpuir", "compile", ROOT / f"examples/kernels/{kernel}.mlir", "-t", chip, "-o", output], check=False
        )

# Bytecode needs `gpuir-opt` on PATH.
bytecode = ROOT / "fuzz/corpus/bytecode"
bytecode.mkdir(exist_ok=True)
for path in ROOT.glob("test/bytecode/Inputs/*.mlirbc"):
    (bytecode / path.name).write_bytes(path.read_bytes())
for number, piece in enumerate(piece for piece in ir if len(piece) <= MOST_BYTES and "expected-error" not in piece):
    flags = ["--allow-unregistered-dialect", "--emit-bytecode", f"--emit-bytecode-version={number % 7}"]
    command = ["gpuir-opt", *flags, "-o", str(bytecode / str(number))]
    subprocess.run(command, input=piece, text=True, capture_output=True, check=False)
