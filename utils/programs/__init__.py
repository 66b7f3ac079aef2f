"""Makes seeded MLIR programs that are defined on most inputs. `python3 -m utils.programs SEED` prints one."""

from .on_tensors import tensor_program
from .plain import program

__all__ = ["program", "tensor_program"]
