"""The function that is being written, and the values that its next statement may use."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

WIDTHS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
INTEGERS = ["i8", "i16", "i32", "i32", "i64", "index", "index"]
FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
SHAPES = [[4], [4], [8], [3], [1], [2, 4], [4, 2], [1, 4], [3, 1], [2, 1, 2]]
ELEMENTS = ["i32", "i32", "i8", "f32"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
KINDS = ["add", "mul", "minsi", "maxsi", "minui", "maxui", "and", "or", "xor"]


def vector(shape: Sequence[int], element: str) -> str:
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>" if shape else element


def parts(ty: str) -> tuple[list[int], str]:
    """The shape and the element of a vector or a scalar."""
    if not ty.startswith("vector<"):
        return [], ty
    *sizes, element = ty[7:-1].replace("index", "inde*").split("x")
    return [int(size) for size in sizes], element.replace("*", "x")


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


class View:
    """A memref of static sizes. Its type may hide its strides and offset."""

    def __init__(self, sizes: list[int], element: str, strides: list[int | None] | None, offset: int | None) -> None:
        self.name, self.sizes, self.element, self.offset = "", sizes, element, offset
        self.is_dense = strides is None
        self.strides = strides or [math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))]
        steps, start = listed(["?" if it is None else it for it in self.strides]), "?" if offset is None else offset
        layout = "" if self.is_dense else f", strided<[{steps}], offset: {start}>"
        self.type = f"memref<{''.join(f'{size}x' for size in sizes)}{element}{layout}>"


Statement = Callable[["Body"], None]


@dataclass
class Grammar:
    statements: list[Statement]
    # Those of them that hold others.
    nesting: list[Statement]


class Body:
    """The ops of one function, written one statement at a time."""

    def __init__(self, chance: random.Random, grammar: Grammar) -> None:
        self.chance, self.grammar = chance, grammar
        self.lines: list[str] = []
        self.values: list[tuple[str, str]] = []
        self.views: list[View] = []
        self.callees: list[tuple[str, str]] = []
        self.count = 0
        self.depth = 1
        # Threads share their memory, so a kernel's statements only read it.
        self.is_kernel = False
        chosen = [it for it in grammar.statements if chance.random() < 0.4]
        self.statements = chosen or grammar.statements

    def name(self) -> str:
        self.count += 1
        return f"%v{self.count}"

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def hidden(self, text: str) -> str:
        """A value that later statements do not use."""
        name = self.name()
        self.line(f"{name} = {text}")
        return name

    def emit(self, text: str, ty: str) -> str:
        return self.offer(self.hidden(text), ty)

    def offer(self, name: str, ty: str) -> str:
        self.values.append((name, ty))
        return name

    @contextmanager
    def region(self, header: str, footer: str = "}") -> Iterator[None]:
        if header:
            self.line(header)
        values, views = len(self.values), len(self.views)
        self.depth += 1
        yield
        self.depth -= 1
        del self.values[values:], self.views[views:]
        self.line(footer)

    def fill(self, count: int) -> None:
        for _ in range(count):
            statement = self.chance.choice(self.statements)
            if self.depth < 4 or statement not in self.grammar.nesting:
                statement(self)

    def literal(self, element: str) -> str:
        if element in FLOATS:
            return self.chance.choice(["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-1.5", "3.0"])
        if element == "i1":
            return self.chance.choice(["true", "false"])
        width = WIDTHS[element]
        edges = [-(1 << width - 1), (1 << width - 1) - 1, 1 << self.chance.randrange(width - 1), (1 << width // 2) - 1]
        return str(self.chance.choice([0, 1, 1, -1, 2, 3, 4, 7, -5, *edges]))

    def constant(self, ty: str, literal: object = None) -> str:
        shape, element = parts(ty)

        def dense(sizes: list[int]) -> str:
            return f"[{listed([dense(sizes[1:]) for _ in range(sizes[0])])}]" if sizes else self.literal(element)

        text = dense(self.chance.choice([shape, []])) if literal is None else literal
        suffix = "" if ty == "i1" else f" : {ty}"
        return self.hidden(f"arith.constant {f'dense<{text}>' if shape else text}{suffix}")

    def value(self, ty: str) -> str:
        """Recent values are likelier, so that ops form chains."""
        known = [name for name, own in self.values if own == ty]
        shape, element = parts(ty)
        if known and self.chance.random() < 0.8:
            return self.chance.choice(known[-2:] if self.chance.random() < 0.6 else known)
        if element == "i1" and self.chance.random() < 0.9:
            operand = vector(shape, self.chance.choice(INTEGERS))
            compared = f"{self.value(operand)}, {self.value(operand)}"
            return self.emit(f"arith.cmpi {self.chance.choice(PREDICATES)}, {compared} : {operand}", ty)
        if shape and self.chance.random() < 0.6:
            members = listed([self.value(element) for _ in range(math.prod(shape))])
            return self.emit(f"vector.from_elements {members} : {ty}", ty)
        return self.constant(ty)

    def type_of(self, elements: Sequence[str], needs_vector: bool = False) -> str:
        recent = [ty for _, ty in self.values[-4:] if parts(ty)[1] in elements and (parts(ty)[0] or not needs_vector)]
        if recent and self.chance.random() < 0.7:
            return self.chance.choice(recent)
        is_vector = needs_vector or self.chance.random() < 0.15
        return vector(self.chance.choice(SHAPES) if is_vector else [], self.chance.choice(elements))

    def carried_types(self) -> list[str]:
        """For a loop or a conditional."""
        return [self.type_of([*INTEGERS, "f32"]) for _ in range(self.chance.randint(1, 3))]

    def below(self, bound: int, ty: str = "index") -> str:
        if self.chance.random() < 0.4:
            return self.constant(ty, self.chance.randrange(bound))
        return self.emit(f"arith.remui {self.value(ty)}, {self.constant(ty, bound)} : {ty}", ty)

    def view(self) -> View:
        return self.chance.choice(self.views[-3:])

    def result(self, header: str, types: Sequence[str]) -> tuple[str, list[str]]:
        names = [self.name() for _ in types]
        return f"{listed(names)} = {header}", names
