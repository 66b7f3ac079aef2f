"""What the tests share."""

import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAXPY = (ROOT / "examples/kernels/fn-any-saxpy.mlir").read_text()


def kernel(parameters, body, attributes=""):
    """A module with the kernel @k, whose body starts on line 3 and has the thread's index in %i."""
    header = f"gpu.module @m {{ gpu.func @k({parameters}) kernel {attributes} {{"
    return f"{header}\n%i = gpu.global_id x\n{body}\ngpu.return }} }}"


def run_script(script, **options):
    """In a process of its own, with this file's names. Gives what it prints."""
    prelude = "import gpuir, os, signal, threading, time\nfrom support import *\n"
    command = [sys.executable, "-u", "-c", prelude + textwrap.dedent(script)]
    here = Path(__file__).parent
    result = subprocess.run(command, cwd=here, capture_output=True, text=True, timeout=900, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def workers():
    """The ids of this process's children."""
    lists = Path("/proc/self/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def resident_megabytes(process="self"):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * 4096 / 1e6
