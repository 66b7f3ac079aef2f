"""Configures LLVM's lit. `--param bin=FOLDER` says where the tools are, if not in target/debug.

test/lit/main.rs runs the same files under `cargo test`, and offers the same features and substitutions.
"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import-not-found]

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

tests = Path(__file__).resolve().parent
target = Path(os.environ.get("CARGO_TARGET_DIR", tests.parent / "target"))
tools = Path(lit_config.params.get("bin", target / "debug")).resolve()
if not (tools / "gpuir-opt").exists():
    lit_config.fatal(f"gpuir-opt is not in {tools}: build it, or pass --param bin=FOLDER")


def llvm_tools() -> list[str]:
    """The folder of FileCheck, not, lli and llvm-readelf, where llvm-config knows it."""
    prefix = os.environ.get("LLVM_SYS_221_PREFIX")
    if prefix:
        return [f"{prefix}/bin"]
    program = shutil.which("llvm-config-22") or shutil.which("llvm-config")
    return [subprocess.check_output([program, "--bindir"], text=True).strip()] if program else []


config.name = "gpuir"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(tools.parent / "lit")

# What finds the vendors' libraries and tools.
for name in ["HOME", "XDG_DATA_HOME", "ROCM_PATH", "ROCM_ROOT", "ROCM_HOME", "CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["GPUIR_ABORT_ON_PANIC"] = "1"
config.environment["PATH"] = os.pathsep.join([str(tools), *llvm_tools(), os.environ["PATH"]])

if (tools / "gpuir-codegen").exists():
    config.available_features.add("codegen")
