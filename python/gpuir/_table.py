"""What an object records of a kernel, besides its counts."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class KernelArgument:
    """One entry of the array that a launch passes. A memref is several, unless it is a bare pointer."""

    offset: int
    size: int
    """In bytes, as the offset is."""
    type: str | None
    """In the llvm dialect, such as `!llvm.ptr` or `i64`."""
    index: int | None
    """Which of the kernel's `parameters` it comes from."""
    name: str | None
    """That parameter's, without its `%`."""
    field: str | None
    """The part of a memref: `allocated`, `aligned`, `offset`, `sizes[N]`, `strides[N]`, `rank` or `descriptor`."""


@dataclass(frozen=True)
class Occupancy:
    """How full a kernel can keep a chip."""

    fraction: float
    waves: int
    """The waves or warps that each `unit` holds at once."""
    max_waves: int
    unit: Literal["SIMD", "SM"]
    blocks: int
    """The whole blocks that fit into a compute unit, a workgroup processor or an SM."""
    limited_by: Literal["registers", "shared_memory", "block_size"] | None
    block_size: int
    is_block_size_known: bool
    """Whether the kernel or a launch states it. If not, it is the one that fills the chip best."""
    dynamic_shared_memory: int


@dataclass(frozen=True)
class SpillLine:
    """A line of the source at which a kernel spills."""

    file: str
    line: int
    stores: int
