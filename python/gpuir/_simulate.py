"""Running with no GPU."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import _arrays, _native
from ._arrays import Sizes
from ._compile import as_module
from ._errors import Diagnostic
from ._native import Module


def show(output: bytes) -> None:
    if output:
        print(output.decode(errors="replace"), end="")


def simulate(
    module: Module | str | bytes,
    function: str,
    grid: Sizes | None = None,
    block: Sizes | None = None,
    args: Sequence[object] = (),
    *,
    target: str | None = None,
    shared_memory: int = 0,
    cluster: Sizes | None = None,
    max_steps: int | None = None,
) -> list[int | float]:
    """Runs a kernel, or with no grid and block a function of the host, and gives what that returns.

    The arrays are changed in place, unless a `Fault` is raised. Each has `__array_interface__` or `__dlpack__`, and
    must have the element type and the shape of its parameter; if it lacks the strides, a contiguous copy stands in for
    it. `function` may be `module::kernel`. What the program prints goes to `sys.stdout` when it has ended.
    """
    if (grid is None) != (block is None):
        raise TypeError("a kernel needs both a grid and a block")
    sizes = None if grid is None or block is None else _arrays.launch_sizes(grid, block, cluster, shared_memory)
    given = _arrays.arguments(args, _arrays.on_host)
    return _native.simulate(show, as_module(module), function, given, sizes, target, max_steps)


@dataclass(frozen=True)
class Comparison:
    """It is true if no difference was found."""

    difference: Diagnostic | None
    """The first function whose results differ, with the input as notes."""
    functions: int
    inputs: int

    def __bool__(self) -> bool:
        return self.difference is None


def compare(
    before: Module | str | bytes,
    after: Module | str | bytes,
    *,
    target: str | None = None,
    seed: int = 0,
    inputs: int | None = None,
    size: int | None = None,
    grid: Sizes | None = None,
    block: Sizes | None = None,
    max_steps: int | None = None,
) -> Comparison:
    """Runs two forms of a program on the same generated inputs. The options are those of `gpuir compare`."""
    options = {
        "target": target,
        "seed": seed,
        "inputs": inputs,
        "size": size,
        "grid": None if grid is None else _arrays.triple(grid),
        "block": None if block is None else _arrays.triple(block),
        "max_steps": max_steps,
    }
    return Comparison(*_native.compare(as_module(before), as_module(after), options))
