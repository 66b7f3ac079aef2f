"""Runs gpuir-opt or mlir-opt-22 on many inputs in one process."""

import os
import subprocess

ENVIRONMENT = {**os.environ, "GPUIR_COMPAT": "mlir-22", "GPUIR_MATCH_MLIR_TEXT": "1"}
# In seconds, and one more for each piece.
PATIENCE = 10
MARKER = "// -----\n"


def outputs(tool: str, pieces: list[str], flags: list[str]) -> list[str]:
    """Empty for a piece that is refused. A crash or a hang takes the others with it, so they are tried in halves."""
    command, text = (
        ["timeout", str(PATIENCE + len(pieces)), tool, "--split-input-file", *flags],
        f"\n{MARKER}".join(pieces),
    )
    result = subprocess.run(command, input=text, env=ENVIRONMENT, capture_output=True, errors="replace", check=False)
    printed = result.stdout.split(MARKER)
    if result.returncode in (0, 1) and len(printed) == len(pieces):
        return printed
    half = len(pieces) // 2
    is_hopeless = half == 0 or "Unknown command line argument" in result.stderr
    return (
        [""] * len(pieces) if is_hopeless else outputs(tool, pieces[:half], flags) + outputs(tool, pieces[half:], flags)
    )
