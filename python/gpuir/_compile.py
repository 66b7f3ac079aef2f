"""Compiling, and launching what was compiled."""

import operator
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _arrays, _native
from ._arrays import Sizes
from ._native import Module, Type
from ._table import KernelArgument, Occupancy, SpillLine

Path = str | os.PathLike[str]


def as_module(source: Module | str | bytes) -> Module:
    return source if isinstance(source, Module) else Module.parse(source)


def words(options: str | Sequence[str]) -> list[str]:
    return shlex.split(options) if isinstance(options, str) else list(options)


def stream_handle(stream: Any) -> int:
    if hasattr(stream, "__cuda_stream__"):
        return operator.index(stream.__cuda_stream__()[1])
    # PyTorch's name, and CuPy's.
    return 0 if stream is None else operator.index(getattr(stream, "cuda_stream", getattr(stream, "ptr", stream)))


@dataclass(frozen=True)
class Kernel:
    """A row of an object's table. What the object does not record is `None`."""

    name: str
    parameters: list[Type]
    """As they were before lowering."""
    registers: int | None
    scalar_registers: int | None
    shared_memory: int | None
    scratch: int | None
    spills: int | None
    wave_size: int | None
    arguments: list[KernelArgument]
    """What a launch passes, for those who call the driver themselves. Empty for assembly and bitcode."""
    occupancy: Occupancy | None
    spill_lines: list[SpillLine]
    """The most stores first. It takes `line_tables=True`."""
    _binary: _native.Binary = field(repr=False, compare=False)

    def launch(
        self,
        grid: Sizes,
        block: Sizes,
        args: Sequence[object] = (),
        *,
        stream: object = None,
        device: int | None = None,
        shared_memory: int = 0,
        cluster: Sizes | None = None,
    ) -> None:
        """Queues the kernel and returns. The arrays must stay allocated until it has ended.

        An array has `__dlpack__` or `__cuda_array_interface__`, and must have the element type, the shape and the
        strides of its parameter. `stream` is a handle, or a stream of PyTorch, CuPy or cuda.core; by default it is the
        default stream. `device` is by default that of the DLPack arrays, or else the current one.
        """
        handle, is_cuda = stream_handle(stream), self._binary.target.startswith("sm_")
        given = _arrays.arguments(args, lambda value: _arrays.on_device(value, is_cuda, handle))
        arrays = [array for array in given if isinstance(array, _arrays.Array)]
        devices = {named for named in [device, *(array.device for array in arrays)] if named is not None}
        if len(devices) > 1:
            raise ValueError(f"one launch cannot be on the devices {sorted(devices)}")
        earlier = sorted({array.stream for array in arrays if array.stream is not None})
        sizes = _arrays.launch_sizes(grid, block, cluster, shared_memory)
        self._binary.launch(self.name, given, sizes, (handle, min(devices, default=None), earlier))


@dataclass(frozen=True)
class Object:
    """One GPU module, compiled for one chip. A driver keeps it loaded while it or one of its kernels is alive."""

    module: str
    target: str
    format: str
    data: bytes = field(repr=False)
    kernels: list[Kernel]
    """Sorted by name."""

    def kernel(self, name: str) -> Kernel:
        for kernel in self.kernels:
            if kernel.name == name:
                return kernel
        raise KeyError(f"@{self.module} has no kernel {name!r}, only {[kernel.name for kernel in self.kernels]}")


def compile(
    module: Module | str | bytes,
    target: str | Sequence[str] = (),
    *,
    format: Literal["bin", "fatbin", "isa", "llvm"] = "bin",
    opt_level: int | None = None,
    features: str = "",
    abi: int | None = None,
    link: Path | Sequence[Path] = (),
    toolkit: Path | None = None,
    bare_pointers: bool = False,
    line_tables: bool = False,
    ptxas_options: str | Sequence[str] = (),
    llvm_options: str | Sequence[str] = (),
    cache: Path | None = None,
) -> list[Object]:
    """Gives an object for each target and GPU module. The options are those of `gpuir compile`.

    With no target, each GPU module's own are taken. A string of options for a tool is split as a shell does. `cache`
    is a folder in which to keep what LLVM and NVIDIA's tools make; processes may share it.
    """
    options = {
        "targets": [target] if isinstance(target, str) else list(target),
        "format": format,
        "opt_level": opt_level,
        "features": features,
        "abi": None if abi is None else str(abi),
        "link": [link] if isinstance(link, str | os.PathLike) else list(link),
        "toolkit": toolkit,
        "bare_pointers": bare_pointers,
        "line_tables": line_tables,
        "ptxas_options": words(ptxas_options),
        "llvm_options": words(llvm_options),
        "cache": cache,
    }
    return [
        Object(it.module, it.target, it.format, it.data, [Kernel(**row, _binary=it) for row in it.kernels()])
        for it in _native.compile(as_module(module), options)
    ]
