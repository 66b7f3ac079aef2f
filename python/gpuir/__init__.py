"""Parses, transforms, compiles and simulates MLIR's IR on the GPU path. See docs/python.md."""

import os
from pathlib import Path

from . import _native
from ._compile import Kernel, Object, compile
from ._errors import Diagnostic, DiagnosticWarning, DriverError, Error, Fault
from ._native import Attribute, Block, Builder, Dialects, Module, Operation, Region, Type, Value
from ._passes import register_pass, register_patterns
from ._simulate import Comparison, compare, simulate
from ._table import KernelArgument, Occupancy, SpillLine

__all__ = [
    "UNIT",
    "Attribute",
    "Block",
    "Builder",
    "Comparison",
    "Diagnostic",
    "DiagnosticWarning",
    "Dialects",
    "DriverError",
    "Error",
    "Fault",
    "Kernel",
    "KernelArgument",
    "Module",
    "Object",
    "Occupancy",
    "Operation",
    "Region",
    "SpillLine",
    "Type",
    "Value",
    "compare",
    "compile",
    "register_pass",
    "register_patterns",
    "simulate",
]
__version__ = _native.VERSION

UNIT = Attribute("unit")
"""The attribute that marks by being there, as `gpu.kernel` does."""

_native.set_worker_program(Path(__file__).absolute().with_name("gpuir-codegen"))
os.register_at_fork(
    before=_native.before_fork,
    after_in_parent=lambda: _native.after_fork(False),
    after_in_child=lambda: _native.after_fork(True),
)
