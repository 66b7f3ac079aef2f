"""Whole programs on tensors and complex numbers."""

import random
from collections.abc import Callable

from . import complex_numbers
from .body import Body, Grammar, Statement, listed
from .control import branches, conditional, for_loop, while_loop
from .scalars import integer_op
from .tensor_body import OPEN, OPEN_SHAPES, SHAPES, Tensor, TensorBody
from .tensors import arithmetic, concatenate, extract_slice, generate, pad, read, retype
from .updates import chain, update


def statement(write: Callable[[TensorBody], None]) -> Statement:
    def on_body(b: Body) -> None:
        assert isinstance(b, TensorBody)
        write(b)

    return on_body


ALWAYS = [*map(statement, [update, update, update, read])]
OTHERS = [*map(statement, [extract_slice, generate, pad, concatenate, retype, retype, arithmetic, arithmetic])]
LOOPS: list[Statement] = [for_loop, while_loop]


def begin(chance: random.Random, main: Tensor, is_free: bool) -> tuple[TensorBody, str]:
    """Gives the first argument too. Only a free function has what bufferization refuses by default: arith ops on
    tensors, and loops that yield another buffer than they were given."""
    nesting = [conditional, branches, *(LOOPS if is_free else [])]
    b = TensorBody(chance, Grammar([*OTHERS, integer_op, *nesting], nesting), main)
    b.statements, b.has_arithmetic = [*b.statements, *ALWAYS], is_free
    first = b.offer(b.name(), str(main))
    if OPEN in main.shape:
        b.open_size = b.hidden(f"tensor.dim {first}, {b.constant('index', main.shape.index(OPEN))} : {main}")
    return b, first


def helper(chance: random.Random, name: str, main: Tensor) -> str:
    b, first = begin(chance, main, False)
    header = f"func.func private {name}({first}: {main}, {b.offer(b.name(), 'i32')}: i32) -> {main} {{"
    b.line(f"return {first if chance.random() < 0.1 else chain(b, first, main)} : {main}")
    return "\n".join([header, *b.lines, "}\n"])


def function(chance: random.Random, name: str, main: Tensor, callees: list[str], is_free: bool) -> str:
    b, first = begin(chance, main, is_free)
    b.callees = [(callee, str(main)) for callee in callees]
    marks = ["", "", " {bufferization.writable = false}"]
    arguments = [f"{tensor}: {main}{chance.choice(marks)}" for tensor in (first, b.offer(b.name(), str(main)))]
    arguments += [f"{b.offer(b.name(), ty)}: {ty}" for ty in ["index", "index", "i32", main.element]]
    # Open sizes that differ make the function undefined.
    for argument in b.values[:2]:
        for dim in (dim for dim, size in enumerate(main.shape) if size == OPEN):
            size = b.hidden(f"tensor.dim {argument[0]}, {b.constant('index', dim)} : {main}")
            is_same = b.hidden(f"arith.cmpi eq, {size}, {b.open_size} : index")
            b.line(f'cf.assert {is_same}, "the open sizes differ"')
    b.fill(chance.randint(3, 8))
    made = [it for it in b.values[6:] if it[1] in b.tensors or it[1] == main.element] or b.values
    names, types = zip(*dict.fromkeys([*made[-2:], *chance.choices(made, k=2)]), strict=True)
    b.line(f"return {listed(names)} : {listed(types)}")
    return "\n".join([f"func.func {name}({listed(arguments)}) -> ({listed(types)}) {{", *b.lines, "}\n"])


def tensor_program(seed: int, functions: int = 3) -> str:
    chance = random.Random(seed)
    main = Tensor(chance.choice([*SHAPES, *OPEN_SHAPES]), chance.choice(["i32", "i32", "i8", "f32"]))
    callees, is_free = ["@helper0", "@helper1"], chance.random() < 0.4
    texts = [helper(chance, callee, main) for callee in callees]
    texts += [function(chance, f"@function{number}", main, callees, is_free) for number in range(functions)]
    return "".join([*texts, complex_numbers.function(chance, "@numbers")])
