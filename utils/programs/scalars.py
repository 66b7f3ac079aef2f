"""Arithmetic and casts."""

import math

from .body import FLOATS, INTEGERS, WIDTHS, Body, listed, parts, vector


def integer_op(b: Body) -> None:
    ty, names = b.type_of(INTEGERS), "addi addi subi subi muli andi ori xori minsi maxsi minui maxui"
    b.emit(f"arith.{b.chance.choice(names.split())} {b.value(ty)}, {b.value(ty)} : {ty}", ty)


def division(b: Body) -> None:
    ty = b.type_of(INTEGERS)
    name = b.chance.choice(["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"])
    divisor = b.constant(ty, b.chance.choice([1, 2, 3, 4, 7, 16, -2, -3]))
    if b.chance.random() < 0.5:
        divisor = b.hidden(f"arith.ori {b.value(ty)}, {divisor} : {ty}")
    dialect = "index" if ty == "index" and b.chance.random() < 0.4 else "arith"
    operands = f"{b.value(ty)}, {divisor}"
    b.emit(f"index.{name[:-1]} {operands}" if dialect == "index" else f"arith.{name} {operands} : {ty}", ty)


def shift(b: Body) -> None:
    ty = b.type_of(INTEGERS)
    amount = b.below(WIDTHS[parts(ty)[1]], ty)
    b.emit(f"arith.{b.chance.choice(['shli', 'shrsi', 'shrui'])} {b.value(ty)}, {amount} : {ty}", ty)


def extended(b: Body) -> None:
    ty, (low, high) = b.type_of(["i8", "i16", "i32", "i64"]), (b.name(), b.name())
    name, carry = b.chance.choice(["mulsi", "mului", "addui"]), vector(parts(ty)[0], "i1")
    operands = f"{b.value(ty)}, {b.value(ty)}"
    b.line(f"{low}, {high} = arith.{name}_extended {operands} : {ty}{f', {carry}' if name == 'addui' else ''}")
    b.values += [(low, ty), (high, carry if name == "addui" else ty)]


def cast(b: Body) -> None:
    source = b.type_of([*INTEGERS, "i1"])
    (shape, element), widths = parts(source), {**WIDTHS, "i1": 1}
    target = b.chance.choice([it for it in widths if it != element])
    names = ["trunci"] if widths[target] < widths[element] else ["extsi", "extui"]
    name = b.chance.choice(["index_cast", "index_castui"] if "index" in (element, target) else names)
    b.emit(f"arith.{name} {b.value(source)} : {source} to {vector(shape, target)}", vector(shape, target))


def select(b: Body) -> None:
    ty = b.type_of([*INTEGERS, "i1", "f32"])
    condition = vector(b.chance.choice([parts(ty)[0], []]), "i1")
    types = ty if condition == "i1" else f"{condition}, {ty}"
    b.emit(f"arith.select {b.value(condition)}, {b.value(ty)}, {b.value(ty)} : {types}", ty)


def float_op(b: Body) -> None:
    ty = b.type_of(list(FLOATS))
    unary = ["arith.negf", "math.absf", "math.ceil", "math.floor", "math.round", "math.roundeven", "math.trunc"]
    binary = [f"arith.{it}" for it in ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]]
    name = b.chance.choice([*unary, *binary, *binary])
    b.emit(f"{name} {listed([b.value(ty) for _ in range(1 if name in unary else 2)])} : {ty}", ty)


def float_cast(b: Body) -> None:
    ty = b.type_of(list(FLOATS))
    (shape, element), way = parts(ty), b.chance.randrange(3)
    if way == 0:
        source = vector(shape, b.chance.choice(["i8", "i32", "i64"]))
        b.emit(f"arith.{b.chance.choice(['sitofp', 'uitofp'])} {b.value(source)} : {source} to {ty}", ty)
    elif way == 1:
        predicate = b.chance.choice(["oeq", "one", "olt", "oge", "ueq", "une", "ule", "ugt", "ord", "uno"])
        b.emit(f"arith.cmpf {predicate}, {b.value(ty)}, {b.value(ty)} : {ty}", vector(shape, "i1"))
    else:
        target = b.chance.choice([it for it in FLOATS if FLOATS[it] != FLOATS[element]])
        name = "extf" if FLOATS[target] > FLOATS[element] else "truncf"
        b.emit(f"arith.{name} {b.value(ty)} : {ty} to {vector(shape, target)}", vector(shape, target))


def affine_op(b: Body) -> None:
    def expression(depth: int) -> str:
        if depth == 0:
            return b.chance.choice(["d0", "d1", "d0", str(b.chance.randint(-9, 9))])
        operator, left = b.chance.choice(["+", "+", "-", "*", "floordiv", "ceildiv", "mod"]), expression(depth - 1)
        return f"({left} {operator} {expression(depth - 1) if operator in '+-' else b.chance.randint(1, 8)})"

    # Affine arithmetic must not overflow.
    operands = [b.hidden(f"arith.remsi {b.value('index')}, {b.constant('index', 1000)} : index") for _ in range(2)]
    for _ in range(b.chance.randint(1, 2)):
        name = b.chance.choice(["min", "max"] if b.depth > 1 or b.is_kernel else ["apply", "apply", "min", "max"])
        results = listed([expression(b.chance.randint(1, 3)) for _ in range(1 if name == "apply" else 2)])
        operands[0] = b.emit(f"affine.{name} affine_map<(d0, d1) -> ({results})>({listed(operands)})", "index")


def basis_op(b: Body) -> None:
    basis = [b.chance.randint(1, 5) for _ in range(b.chance.randint(2, 3))]
    if b.chance.random() < 0.5:
        indices = listed([b.below(size) for size in basis])
        disjoint = b.chance.choice(["", "disjoint "])
        b.emit(f"affine.linearize_index {disjoint}[{indices}] by ({listed(basis)}) : index", "index")
        return
    types = ["index"] * len(basis)
    header = f"affine.delinearize_index {b.below(math.prod(basis))} into ({listed(basis)}) : {listed(types)}"
    text, names = b.result(header, types)
    b.line(text)
    b.values += zip(names, types, strict=True)
