"""The classes of the IR. A mistake in using them, such as an erased op or a value of another module, raises `Error`.

An op, a value, a block or a region is good until it is erased, a pipeline runs on its module, or the pass that was
given it returns. Types and attributes are immutable, and good in any module.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, final

from ._arrays import Array, Launch
from ._errors import Diagnostic, Error

_Path: TypeAlias = str | os.PathLike[str]
_Type: TypeAlias = Type | str
_Position: TypeAlias = tuple[str, int, int]
# An attribute as a plain value: a bool, an int, a float, a str, a Type, a list or a dict of these, or an Attribute.
_Plain: TypeAlias = Any

VERSION: str

@final
class Dialects:
    """The built-in dialects, and those of some dialect files."""

    @staticmethod
    def load(*paths: _Path) -> Dialects: ...
    @staticmethod
    def parse(text: str) -> Dialects: ...

@final
class Module:
    """A top-level `builtin.module`. Several threads may read one at a time; to change it meanwhile is an error."""

    @staticmethod
    def parse(
        source: str | bytes,
        *,
        name: str | None = None,
        dialects: Dialects | None = None,
        allow_unregistered_dialects: bool = False,
        compat: Literal["mlir-22"] | None = None,
        verify: bool = True,
        threads: int | None = None,
    ) -> Module:
        """Reads text or bytecode. No text at all gives an empty module to build in."""

    @property
    def root(self) -> Operation: ...
    def walk(self, name: str | None = None) -> list[Operation]: ...
    def run(self, pipeline: str) -> None:
        """Runs a pipeline such as `builtin.module(cse)`. If a pass fails, the changes until then stay."""

    def verify(self) -> None: ...
    def copy(self) -> Module: ...
    def text(self, *, generic: bool = False, locations: bool = False) -> str: ...
    def bytecode(self, version: int | None = None) -> bytes: ...

@final
class Type:
    """Wherever one is taken, its text is too."""

    def __new__(cls, text: str) -> Type: ...
    @staticmethod
    def vector(shape: Sequence[int], element: _Type) -> Type: ...
    @staticmethod
    def tensor(shape: Sequence[int | None], element: _Type) -> Type: ...
    @staticmethod
    def memref(shape: Sequence[int | None], element: _Type) -> Type: ...
    @staticmethod
    def function(inputs: Sequence[_Type], results: Sequence[_Type]) -> Type: ...
    def with_element(self, element: _Type) -> Type: ...
    @property
    def kind(self) -> str:
        """Such as `integer`, `float`, `memref` or `llvm.ptr`."""

    @property
    def width(self) -> int | None: ...
    @property
    def element(self) -> Type | None: ...
    @property
    def shape(self) -> tuple[int | None, ...] | None: ...
    @property
    def signature(self) -> tuple[list[Type], list[Type]] | None: ...
    def parameter(self, name: str) -> _Plain:
        """That of a dialect's type; `layout`, `memory_space` or `encoding`; or a tuple's `types`."""

@final
class Attribute:
    def __new__(cls, text: str) -> Attribute: ...
    @staticmethod
    def of(value: _Plain, type: _Type | None = None) -> Attribute:
        """With a vector or tensor type, a dense constant of a flat list, or of one number for all."""

    @staticmethod
    def dense(type: _Type, data: bytes) -> Attribute:
        """From the little-endian bytes of the elements in row-major order."""

    @property
    def value(self) -> _Plain: ...
    @property
    def type(self) -> Type | None: ...
    @property
    def data(self) -> bytes | None:
        """The bytes of a string or of a dense constant."""

    def parameter(self, name: str) -> _Plain: ...

@final
class Operation:
    """`op[name]` is an attribute as a plain value. When one is set, the definition says what it stands for: a number
    gets the right type, a string may be an enum's case or a symbol, and a list may be a dense array."""

    @property
    def name(self) -> str: ...
    @property
    def symbol_name(self) -> str | None: ...
    @property
    def attributes(self) -> Mapping[str, Attribute]:
        """A copy."""

    @property
    def operands(self) -> Sequence[Value]: ...
    @property
    def results(self) -> Sequence[Value]: ...
    @property
    def result(self) -> Value:
        """The only one."""

    def group(self, name: str) -> list[Value]:
        """The operands or results that the definition calls `name`."""

    @property
    def regions(self) -> Sequence[Region]: ...
    @property
    def body(self) -> Block:
        """The first block of the first region."""

    @property
    def successors(self) -> Sequence[Block]: ...
    @property
    def position(self) -> _Position | None:
        """The file, the line and the column."""

    @property
    def block(self) -> Block | None: ...
    @property
    def parent(self) -> Operation | None: ...
    def walk(self, name: str | None = None) -> list[Operation]:
        """This op and all inside it, or those of one name, in the order of the text."""

    def error(self, message: str) -> Error:
        """An error at this op, to be raised."""

    def set_operand(self, index: int, value: Value) -> None: ...
    def set_group(self, name: str, values: Sequence[Value]) -> None: ...
    def set_successor(self, index: int, block: Block) -> None: ...
    def set_position(self, file: str, line: int, column: int) -> None: ...
    def replace(self, values: Sequence[Value]) -> None:
        """Gives the users of each result another value, and erases the op."""

    def erase(self) -> None:
        """Nothing else may still use it."""

    def split_block(self) -> Block:
        """Moves this op and those after it into a new block."""

    def __contains__(self, name: str, /) -> bool: ...
    def __getitem__(self, name: str, /) -> _Plain: ...
    def __setitem__(self, name: str, value: _Plain, /) -> None: ...
    def __delitem__(self, name: str, /) -> None: ...

@final
class Value:
    @property
    def type(self) -> Type: ...
    @property
    def defining_op(self) -> Operation | None: ...
    @property
    def argument_of(self) -> Block | None: ...
    @property
    def index(self) -> int: ...
    @property
    def uses(self) -> list[tuple[Operation, int]]:
        """Each user, with the index of the operand."""

    @property
    def constant(self) -> _Plain:
        """`None` unless a constant op defines it."""

    def set_type(self, type: _Type) -> None: ...
    def replace_uses(self, new: Value) -> None:
        """The op that defines `new` keeps this value, so that it can be wrapped."""

@final
class Block:
    @property
    def arguments(self) -> Sequence[Value]: ...
    @property
    def operations(self) -> Sequence[Operation]: ...
    @property
    def region(self) -> Region: ...
    @property
    def predecessors(self) -> Sequence[Block]: ...
    def add_argument(self, type: _Type) -> Value: ...
    def erase_argument(self, index: int) -> None: ...
    def move_to(self, region: Region) -> None:
        """To its end."""

    def erase(self) -> None: ...

@final
class Region:
    @property
    def parent(self) -> Operation: ...
    @property
    def blocks(self) -> Sequence[Block]: ...
    def add_block(self, arguments: Sequence[_Type] = ...) -> Block: ...

@final
class Builder:
    """Puts ops at a place, one after another."""

    position: _Position | None
    """Where new ops come from. By default they get the position of the op that the place names, or of the block's op."""

    @staticmethod
    def before(op: Operation) -> Builder: ...
    @staticmethod
    def after(op: Operation) -> Builder: ...
    @staticmethod
    def at_start(block: Block) -> Builder: ...
    @staticmethod
    def at_end(block: Block) -> Builder: ...
    def create(
        self,
        name: str,
        /,
        *operands: Value | Sequence[Value] | None,
        results: Sequence[_Type] = ...,
        successors: Sequence[Block] = ...,
        regions: int = 0,
        **attributes: _Plain,
    ) -> Operation:
        """Takes the operands as the definition lists them: a list for a variadic one, `None` for one that is left out.

        Result types may be left out where they follow from the rest. Regions start with no block, but a named
        linalg op gets the body that its text leaves unwritten.
        """

    def copy(self, op: Operation, substitutes: dict[Value, Value] = ...) -> Operation: ...
    def move(self, op: Operation) -> None: ...
    def parse_type(self, text: str) -> Type:
        """Unlike `Type(text)`, it knows the module's own dialects."""

    def parse_attribute(self, text: str) -> Attribute: ...

# The rest is for the package's own code.

_Arguments: TypeAlias = Sequence[int | float | Array]
_Options: TypeAlias = Sequence[tuple[str, str]]

@final
class Binary:
    @property
    def module(self) -> str: ...
    @property
    def target(self) -> str: ...
    @property
    def format(self) -> str: ...
    @property
    def data(self) -> bytes: ...
    def kernels(self) -> list[dict[str, Any]]: ...
    def launch(
        self, kernel: str, given: _Arguments, launch: Launch, queue: tuple[int, int | None, Sequence[int]]
    ) -> None: ...

def compile(module: Module, given: Mapping[str, object]) -> list[Binary]: ...
def simulate(
    print: Callable[[bytes], None],
    module: Module,
    function: str,
    given: _Arguments,
    launch: Launch | None,
    target: str | None,
    max_steps: int | None,
) -> list[int | float]: ...
def compare(before: Module, after: Module, given: Mapping[str, object]) -> tuple[Diagnostic | None, int, int]: ...
def register_pass(name: str, function: Callable[..., object], on: str | None, options: _Options) -> None: ...
def register_patterns(
    name: str, patterns: Sequence[tuple[str, Callable[..., object]]], on: str | None, options: _Options
) -> None: ...
def set_worker_program(path: _Path) -> None: ...
def before_fork() -> None: ...
def after_fork(is_child: bool) -> None: ...
