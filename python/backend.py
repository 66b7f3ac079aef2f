"""Builds the wheel with maturin, after putting the worker into the package: maturin builds one Cargo target only."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-not-found]

WORKER = "gpuir-codegen"
PACKAGE = Path(__file__).resolve().parent / "gpuir"


class UnsupportedOperation(Exception):
    """The name by which PEP 517 lets a backend decline."""


def profile(config_settings: Any) -> str:
    """The one that maturin is given, as in `pip wheel -C build-args=--profile=dev`."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    return str(parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))[0].profile)


def build_worker(profile: str) -> str:
    # With the whole workspace chosen, the dependencies get the features that they have under maturin.
    command = ["cargo", "build", "--profile", profile, "--locked", "--workspace", "--bin", WORKER]
    output = subprocess.check_output([*command, "--message-format=json-render-diagnostics"], cwd=PACKAGE)
    (path,) = filter(None, (json.loads(line).get("executable") for line in output.splitlines()))
    return str(path)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    subprocess.check_call(["strip", "-o", PACKAGE / WORKER, build_worker(profile(config_settings))])
    try:
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        (PACKAGE / WORKER).unlink()


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    raise UnsupportedOperation("build a wheel, or install from the git repository")
