"""Runs a tool on generated text, with bounds on its time and memory."""

import os
import subprocess
import tempfile
from typing import NamedTuple

MOST_BYTES = 2 << 30


class Run(NamedTuple):
    status: int
    seconds: float
    kilobytes: int
    errors: str


def measure(command: list[str], text: str, most_seconds: int) -> Run:
    """The time is the processor's, so that other work on the machine does not count."""
    limits = ["prlimit", f"--cpu={most_seconds}", f"--data={MOST_BYTES}"]
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+", errors="replace") as errors:
        source.write(text)
        source.seek(0)
        arguments = [*limits, *command, "--mlir-disable-threading", "-o", os.devnull]
        process = subprocess.Popen(arguments, stdin=source, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        return Run(
            os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, errors.read(300)
        )


def opt(*flags: str) -> list[str]:
    return ["gpuir-opt", "--allow-unregistered-dialect", *flags]


TRANSLATE = ["gpuir-translate", "--mlir-to-llvmir"]
