"""A function on complex numbers."""

import random

from .body import Body, Grammar, listed
from .scalars import cast, integer_op

UNARY = ["exp", "expm1", "log", "log1p", "sqrt", "rsqrt", "sign", "sin", "cos", "tan", "tanh", "abs", "angle"]


def number(b: Body, part: str) -> str:
    """Each part is an odd number of eighths, so that it lies on no pole and no branch cut."""
    parts = []
    for _ in range(2):
        small = b.hidden(f"arith.remsi {b.value('i32')}, {b.constant('i32', 14)} : i32")
        odd = b.hidden(f"arith.ori {small}, {b.constant('i32', 1)} : i32")
        whole = b.hidden(f"arith.sitofp {odd} : i32 to {part}")
        parts.append(b.hidden(f"arith.mulf {whole}, {b.constant(part, '0.125')} : {part}"))
    return b.hidden(f"complex.create {listed(parts)} : complex<{part}>")


def function(chance: random.Random, name: str) -> str:
    """An inexact result is only returned, since more ops could magnify its error."""
    b, part = Body(chance, Grammar([integer_op, cast], [])), chance.choice(["f32", "f64"])
    ty = f"complex<{part}>"
    arguments = [f"%z: {ty}", *(f"{b.offer(b.name(), 'i32')}: i32" for _ in range(3))]
    parts = listed([f"{b.literal(part)} : {part}" for _ in range(2)])
    exact = [b.hidden(f"complex.constant [{parts}] : {ty}"), number(b, part), "%z"]
    for _ in range(chance.randint(1, 4)):
        op = chance.choice(["add", "sub", "mul", "neg", "conj"])
        operands = [exact[-1], chance.choice(exact[:3])][: 1 if op in ("neg", "conj") else 2]
        exact.append(b.hidden(f"complex.{op} {listed(operands)} : {ty}"))
    results = [
        (exact[-1], ty),
        (b.hidden(f"complex.{chance.choice(['re', 'im'])} {chance.choice(exact)} : {ty}"), part),
        (b.hidden(f"complex.{chance.choice(['eq', 'neq'])} {listed(chance.sample(exact, 2))} : {ty}"), "i1"),
    ]
    for op in chance.sample([*UNARY, "div", "pow"], 3):
        b.fill(chance.randint(0, 2))
        operands = [number(b, part) for _ in range(1 if op in UNARY else 2)]
        results.append((b.hidden(f"complex.{op} {listed(operands)} : {ty}"), part if op in ("abs", "angle") else ty))
    names, types = zip(*results, strict=True)
    b.line(f"return {listed(names)} : {listed(types)}")
    return "\n".join([f"func.func {name}({listed(arguments)}) -> ({listed(types)}) {{", *b.lines, "}\n"])
