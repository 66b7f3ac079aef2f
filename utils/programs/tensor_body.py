"""A function on tensors. All of its open sizes are one number, so that types that are alike have the same shape."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from .body import Body, Grammar, listed

OPEN = -1
SHAPES = [(4,), (4,), (6,), (2, 3), (3, 3), (4, 4), (1, 4), (3, 1), (2, 1, 2), ()]
OPEN_SHAPES = [(OPEN,), (OPEN,), (OPEN, 3), (2, OPEN), (OPEN, OPEN), (1, OPEN)]


@dataclass(frozen=True)
class Tensor:
    shape: tuple[int, ...]
    element: str

    def __str__(self) -> str:
        return f"tensor<{''.join('?x' if size == OPEN else f'{size}x' for size in self.shape)}{self.element}>"

    def sized(self, shape: Sequence[int]) -> "Tensor":
        return Tensor(tuple(shape), self.element)


class TensorBody(Body):
    def __init__(self, chance: random.Random, grammar: Grammar, main: Tensor) -> None:
        super().__init__(chance, grammar)
        # Most values have this type, so that they meet in the same buffers.
        self.main = main
        self.tensors = {str(main): main}
        self.open_size = ""
        # Bufferization takes no arith op on tensors but `select`.
        self.has_arithmetic = False

    def type(self, tensor: Tensor) -> str:
        self.tensors[str(tensor)] = tensor
        return str(tensor)

    def tensor(self) -> Tensor:
        recent = [self.tensors[ty] for _, ty in self.values[-8:] if ty in self.tensors]
        return self.chance.choice(recent) if recent and self.chance.random() < 0.5 else self.main

    def made(self, text: str, tensor: Tensor) -> str:
        return self.emit(text, self.type(tensor))

    def of(self, tensor: Tensor) -> str:
        return self.value(self.type(tensor))

    def size(self, size: int) -> str:
        """As an entry of a list that takes numbers and values."""
        return self.open_size if size == OPEN else str(size)

    def bound(self, size: int) -> str:
        return self.open_size if size == OPEN else self.constant("index", size)

    def open_sizes(self, tensor: Tensor) -> str:
        return listed([self.open_size] * tensor.shape.count(OPEN))

    def empty(self, tensor: Tensor) -> str:
        """No later statement takes it, since its elements are undefined."""
        name = self.chance.choice(["tensor.empty", "tensor.empty", "tensor.empty", "bufferization.alloc_tensor"])
        return self.hidden(f"{name}({self.open_sizes(tensor)}) : {tensor}")

    def start(self, whole: int, length: int = 1) -> str:
        """Where so many elements fit into a dimension."""
        if whole != OPEN:
            return self.below(whole - length + 1)
        room = self.hidden(f"arith.subi {self.open_size}, {self.constant('index', length - 1)} : index")
        return self.emit(f"arith.remui {self.value('index')}, {room} : index", "index")

    def indices(self, tensor: Tensor) -> str:
        return f"[{listed([self.start(size) for size in tensor.shape])}]"

    def value(self, ty: str) -> str:
        """An older tensor is as likely as a newer one, so that updates cannot all be in place."""
        if ty not in self.tensors:
            return super().value(ty)
        known, tensor, way = [name for name, own in self.values if own == ty], self.tensors[ty], self.chance.random()
        if known and self.chance.random() < 0.9:
            return self.chance.choice(known[-1:] if way < 0.4 else known)

        def dense(sizes: Sequence[int]) -> str:
            return f"[{listed([dense(sizes[1:]) for _ in range(sizes[0])])}]" if sizes else self.literal(tensor.element)

        is_static, count = OPEN not in tensor.shape, math.prod(tensor.shape)
        if is_static and way < 0.3:
            return self.emit(f"arith.constant dense<{dense(self.chance.choice([tensor.shape, ()]))}> : {ty}", ty)
        if is_static and count <= 6 and way < 0.6:
            return self.emit(
                f"tensor.from_elements {listed([self.value(tensor.element) for _ in range(count)])} : {ty}", ty
            )
        element = self.value(tensor.element)
        if way < 0.75:
            return self.emit(f"tensor.splat {element}{'' if is_static else f'[{self.open_sizes(tensor)}]'} : {ty}", ty)
        return self.emit(f"linalg.fill ins({element} : {tensor.element}) outs({self.empty(tensor)} : {ty}) -> {ty}", ty)

    def carried_types(self) -> list[str]:
        return [self.type(self.tensor()) for _ in range(self.chance.randint(1, 2))]

    def combined(self, element: str, operands: Sequence[str]) -> str:
        """A scalar that depends on each operand."""
        names = ["addi", "addi", "subi", "muli", "xori", "maxsi"] if element != "f32" else ["addf", "subf", "maximumf"]
        result = self.value(element) if len(operands) != 2 else operands[1]
        for operand in operands if len(operands) != 2 else operands[:1]:
            result = self.hidden(f"arith.{self.chance.choice(names)} {operand}, {result} : {element}")
        return result

    def as_element(self, index: str, element: str) -> str:
        number = self.hidden(f"arith.index_cast {index} : index to {'i32' if element == 'f32' else element}")
        return self.hidden(f"arith.sitofp {number} : i32 to f32") if element == "f32" else number
