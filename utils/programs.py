"""Makes seeded MLIR programs that are defined on most inputs. `python3 utils/programs.py SEED` prints one."""

import math
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

WIDTHS = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
INTEGERS = ["i8", "i16", "i32", "i32", "i64", "index", "index"]
FLOATS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}
SHAPES = [[4], [4], [8], [3], [1], [2, 4], [4, 2], [1, 4], [3, 1], [2, 1, 2]]
ELEMENTS = ["i32", "i32", "i8", "f32"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
KINDS = ["add", "mul", "minsi", "maxsi", "minui", "maxui", "and", "or", "xor"]
WORKGROUP = "#gpu.address_space<workgroup>"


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


class Body:
    """The ops of one function, written one statement at a time."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.lines: list[str] = []
        self.values: list[tuple[str, str]] = []
        self.views: list[View] = []
        self.callees: list[tuple[str, str]] = []
        self.count = 0
        self.depth = 1
        # Threads share their memory, so a kernel's statements only read it.
        self.is_kernel = False
        chosen = [it for it in STATEMENTS if chance.random() < 0.4]
        self.statements = chosen or STATEMENTS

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
            if self.depth < 4 or statement not in NESTING:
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

    def below(self, bound: int, ty: str = "index") -> str:
        if self.chance.random() < 0.4:
            return self.constant(ty, self.chance.randrange(bound))
        return self.emit(f"arith.remui {self.value(ty)}, {self.constant(ty, bound)} : {ty}", ty)

    def view(self) -> View:
        return self.chance.choice(self.views[-3:])

    def result(self, header: str, types: Sequence[str]) -> tuple[str, list[str]]:
        names = [self.name() for _ in types]
        return f"{listed(names)} = {header}", names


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


def carried_types(b: Body) -> list[str]:
    return [b.type_of([*INTEGERS, "f32"]) for _ in range(b.chance.randint(1, 3))]


def finish_region(b: Body, types: Sequence[str], terminator: str = "scf.yield") -> None:
    b.fill(b.chance.randint(0, 4))
    b.line(f"{terminator} {listed([b.value(ty) for ty in types])} : {listed(types)}")


def for_loop(b: Body) -> None:
    types, counter, ty = carried_types(b), b.name(), b.chance.choice(["index", "index", "i32"])
    bounds = (
        f"{b.constant(ty, b.chance.randint(-2, 2))} to {b.below(6, ty)} step {b.constant(ty, b.chance.randint(1, 3))}"
    )
    arguments = [b.name() for _ in types]
    initial = listed([f"{name} = {b.value(own)}" for name, own in zip(arguments, types, strict=True)])
    suffix = "" if ty == "index" else f" : {ty}"
    header, names = b.result(
        f"scf.for {counter} = {bounds} iter_args({initial}) -> ({listed(types)}){suffix} {{", types
    )
    with b.region(header):
        b.values += [(counter, ty), *zip(arguments, types, strict=True)]
        finish_region(b, types)
    b.values += zip(names, types, strict=True)


def while_loop(b: Body) -> None:
    types = ["index", *carried_types(b)]
    before, after, bound, one = [b.name() for _ in types], [b.name() for _ in types], b.below(5), b.constant("index", 1)
    firsts = [b.constant("index", 0), *map(b.value, types[1:])]
    initial = listed([f"{name} = {first}" for name, first in zip(before, firsts, strict=True)])
    header, names = b.result(f"scf.while ({initial}) : ({listed(types)}) -> ({listed(types)}) {{", types)
    with b.region(header, "} do {"):
        b.values += zip(before, types, strict=True)
        goes_on = b.emit(f"arith.cmpi slt, {before[0]}, {bound} : index", "i1")
        b.line(f"scf.condition({goes_on}) {listed([before[0], *map(b.value, types[1:])])} : {listed(types)}")
    with b.region(f"^bb0({listed([f'{name}: {ty}' for name, ty in zip(after, types, strict=True)])}):"):
        b.values += zip(after, types, strict=True)
        b.fill(b.chance.randint(0, 3))
        following = b.hidden(f"arith.addi {after[0]}, {one} : index")
        b.line(f"scf.yield {listed([following, *map(b.value, types[1:])])} : {listed(types)}")
    b.values += zip(names, types, strict=True)


def conditional(b: Body) -> None:
    types = carried_types(b)
    if b.chance.random() < 0.7:
        header, names = b.result(f"scf.if {b.value('i1')} -> ({listed(types)}) {{", types)
        arms = [(header, "} else {"), ("", "}")]
    else:
        header, names = b.result(f"scf.index_switch {b.value('index')} -> {listed(types)}", types)
        b.line(header)
        arms = [*((f"case {case} {{", "}") for case in b.chance.sample([0, 1, 2, 7], 2)), ("default {", "}")]
    for opening, closing in arms:
        with b.region(opening, closing):
            finish_region(b, types)
    b.values += zip(names, types, strict=True)


def branches(b: Body) -> None:
    """Only in a function's own region."""
    if b.depth > 1 or b.is_kernel:
        return
    ty, argument, (left, right, join) = b.type_of(INTEGERS), b.name(), (f"^{b.name()[1:]}" for _ in range(3))
    if b.chance.random() < 0.7:
        b.line(f"cf.cond_br {b.value('i1')}, {left}, {right}")
    else:
        b.line(f"cf.switch {b.value('i32')} : i32, [default: {left}, 1: {right}, 3: {join}({b.value(ty)} : {ty})]")
    for label in (left, right):
        with b.region(f"{label}:", ""):
            b.fill(b.chance.randint(0, 3))
            b.line(f"cf.br {join}({b.value(ty)} : {ty})")
    b.line(f"{join}({argument}: {ty}):")
    b.offer(argument, ty)


def call(b: Body) -> None:
    if b.callees:
        name, ty = b.chance.choice(b.callees)
        b.emit(f"func.call {name}({b.value(ty)}, {b.value('i32')}) : ({ty}, i32) -> {ty}", ty)


def access(b: Body) -> None:
    view = b.view()
    place = f"{view.name}[{listed([b.below(size) for size in view.sizes])}] : {view.type}"
    if b.is_kernel or b.chance.random() < 0.5:
        b.emit(f"memref.load {place}", view.element)
    else:
        b.line(f"memref.store {b.value(view.element)}, {place}")


def allocation(b: Body) -> None:
    if b.is_kernel:
        return
    view, is_heap = View(b.chance.choice([[], [1], [2], [2, 2]]), b.chance.choice(ELEMENTS), None, 0), b.depth == 1
    view.name = b.hidden(f"memref.{b.chance.choice(['alloc', 'alloca']) if is_heap else 'alloca'}() : {view.type}")
    for number in range(math.prod(view.sizes)):
        indices = [b.constant("index", number >> dim & 1) for dim in range(len(view.sizes))]
        b.line(f"memref.store {b.value(view.element)}, {view.name}[{listed(indices)}] : {view.type}")
    b.views.append(view)


def subview(b: Body) -> None:
    source = b.view()
    steps = [b.chance.choice([1, 1, 2]) for _ in source.sizes]
    sizes = [b.chance.randint(1, (size + step - 1) // step) for size, step in zip(source.sizes, steps, strict=True)]
    rooms = [whole - (size - 1) * step for whole, size, step in zip(source.sizes, sizes, steps, strict=True)]
    strides = [own and own * step for own, step in zip(source.strides, steps, strict=True)]
    # One dimension of 1 may go, if its stride tells it from the others.
    can_drop = len(sizes) > 1 and sizes.count(1) == 1 and b.chance.random() < 0.5
    kept = [dim for dim, size in enumerate(sizes) if size != 1 or not can_drop]
    view = View([sizes[dim] for dim in kept], source.element, [strides[dim] for dim in kept], None)
    if sizes:
        ranges = f"[{listed([b.below(room) for room in rooms])}] [{listed(sizes)}] [{listed(steps)}]"
        view.name = b.hidden(f"memref.subview {source.name}{ranges} : {source.type} to {view.type}")
        b.views.append(view)


def reshape(b: Body) -> None:
    source = b.view()
    if source.is_dense and len(source.sizes) == 2:
        view = View([math.prod(source.sizes)], source.element, None, 0)
        view.name = b.hidden(f"memref.collapse_shape {source.name} [[0, 1]] : {source.type} into {view.type}")
        b.views.append(view)
    elif source.is_dense and len(source.sizes) == 1 and source.sizes[0] % 2 == 0:
        view = View([source.sizes[0] // 2, 2], source.element, None, 0)
        shape = f"[[0, 1]] output_shape [{listed(view.sizes)}]"
        view.name = b.hidden(f"memref.expand_shape {source.name} {shape} : {source.type} into {view.type}")
        b.views.append(view)


def mask(b: Body, shape: list[int]) -> str:
    ty, way = vector(shape, "i1"), b.chance.randrange(3)
    if way == 0:
        return b.emit(f"vector.create_mask {listed([b.value('index') for _ in shape])} : {ty}", ty)
    if way == 1:
        return b.emit(f"vector.constant_mask [{listed([b.chance.randint(1, size) for size in shape])}] : {ty}", ty)
    return b.value(ty)


def transfer(b: Body) -> None:
    view, is_read = b.view(), b.is_kernel or b.chance.random() < 0.6
    rank = len(view.sizes)
    if rank == 0:
        return
    dims = b.chance.sample(range(rank), b.chance.randint(1, rank))
    shape = [b.chance.choice([1, 2, 3, 4]) for _ in dims]
    inside = [size <= view.sizes[dim] and b.chance.random() < 0.5 for dim, size in zip(dims, shape, strict=True)]
    needed = {dim: size for dim, size, is_inside in zip(dims, shape, inside, strict=True) if is_inside}
    place = f"{view.name}[{listed([b.below(size - needed.get(dim, 1) + 1) for dim, size in enumerate(view.sizes)])}]"
    is_masked = b.chance.random() < 0.4
    lanes = f", {mask(b, [size for _, size in sorted(zip(dims, shape, strict=True))])}" if is_masked else ""
    results = [f"d{dim}" for dim in dims]
    if is_read and not is_masked and b.chance.random() < 0.2:
        results, shape, inside = ["0", *results], [2, *shape], [True, *inside]
    order = f"affine_map<({listed([f'd{dim}' for dim in range(rank)])}) -> ({listed(results)})>"
    attributes, ty = (
        f"{{in_bounds = [{listed(inside).lower()}], permutation_map = {order}}}",
        vector(shape, view.element),
    )
    if is_read:
        b.emit(f"vector.transfer_read {place}, {b.value(view.element)}{lanes} {attributes} : {view.type}, {ty}", ty)
    else:
        b.line(f"vector.transfer_write {b.value(ty)}, {place}{lanes} {attributes} : {ty}, {view.type}")


def vector_access(b: Body) -> None:
    view = b.view()
    if not view.sizes or view.strides[-1] != 1:
        return
    size = b.chance.randint(1, min(4, view.sizes[-1]))
    indices = [*map(b.below, view.sizes[:-1]), b.below(view.sizes[-1] - size + 1)]
    place, ty, lanes = f"{view.name}[{listed(indices)}]", vector([size], view.element), mask(b, [size])
    types, way = f"{view.type}, {vector([size], 'i1')}, {ty}", b.chance.randrange(3 if b.is_kernel else 6)
    if way == 0:
        b.emit(f"vector.load {place} : {view.type}, {ty}", ty)
    elif way < 3:
        b.emit(
            f"vector.{['maskedload', 'expandload'][way - 1]} {place}, {lanes}, {b.value(ty)} : {types} into {ty}", ty
        )
    elif way == 3:
        b.line(f"vector.store {b.value(ty)}, {place} : {view.type}, {ty}")
    else:
        b.line(f"vector.{['maskedstore', 'compressstore'][way - 4]} {place}, {lanes}, {b.value(ty)} : {types}")


def rearrange(b: Body) -> None:
    ty = b.type_of(["i8", "i32", "f32", "i1"], needs_vector=True)
    (shape, element), source, way = parts(ty), b.value(ty), b.chance.randrange(8)
    position = [b.chance.randrange(size) for size in shape[: b.chance.randint(1, len(shape))]]
    inner, sizes = vector(shape[len(position) :], element), [b.chance.randint(1, size) for size in shape]
    offsets = [b.chance.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)]
    ones, part, order = [1] * len(shape), vector(sizes, element), b.chance.sample(range(len(shape)), len(shape))
    lanes = [b.chance.randrange(2 * shape[0]) for _ in range(b.chance.randint(1, 4))]
    if way == 0:
        b.emit(f"vector.extract {source}{position} : {inner} from {ty}", inner)
    elif way == 1:
        b.emit(f"vector.insert {b.value(inner)}, {source}{position} : {inner} into {ty}", ty)
    elif way == 2:
        ranges = f"{{offsets = {offsets}, sizes = {sizes}, strides = {ones}}}"
        b.emit(f"vector.extract_strided_slice {source} {ranges} : {ty} to {part}", part)
    elif way == 3:
        ranges = f"{{offsets = {offsets}, strides = {ones}}}"
        b.emit(f"vector.insert_strided_slice {b.value(part)}, {source} {ranges} : {part} into {ty}", ty)
    elif way == 4:
        result = vector([shape[dim] for dim in order], element)
        b.emit(f"vector.transpose {source}, {order} : {ty} to {result}", result)
    elif way == 5:
        result = vector(
            b.chance.choice([[math.prod(shape)], shape[::-1], [1, *shape] if len(shape) < 3 else shape]), element
        )
        b.emit(f"vector.shape_cast {source} : {ty} to {result}", result)
    elif way == 6:
        result = vector([len(lanes), *shape[1:]], element)
        b.emit(f"vector.shuffle {source}, {b.value(ty)} {lanes} : {ty}, {ty}", result)
    else:
        narrow = b.chance.choice([inner, vector([b.chance.choice([1, size]) for size in shape], element)])
        b.emit(f"vector.broadcast {b.value(narrow)} : {narrow} to {ty}", ty)


def reduction(b: Body) -> None:
    ty, kind = b.type_of(["i8", "i32"], needs_vector=True), b.chance.choice(KINDS)
    shape, element = parts(ty)
    dims = sorted(b.chance.sample(range(len(shape)), b.chance.randint(1, len(shape))))
    result = vector([size for dim, size in enumerate(shape) if dim not in dims], element)
    operands = f"<{kind}>, {b.value(ty)}, {b.value(result)}"
    text = f"reduction {operands} : {ty} into" if len(shape) == 1 else f"multi_reduction {operands} {dims} : {ty} to"
    text = f"vector.{text} {result}"
    if b.chance.random() < 0.4:
        text = f"vector.mask {mask(b, shape)} {{ {text} }} : {vector(shape, 'i1')} -> {result}"
    b.emit(text, result)


def contraction(b: Body) -> None:
    sizes = {letter: b.chance.randint(1, 3) for letter in "mnk"}
    operands = b.chance.choice([["mk", "kn", "mn"], ["km", "nk", "mn"], ["mk", "nk", "nm"], ["mk", "k", "m"]])
    letters, types = sorted(set("".join(operands))), [vector([sizes[it] for it in own], "i32") for own in operands]
    maps = listed([f"affine_map<({listed(letters)}) -> ({listed(own)})>" for own in operands])
    iterators = listed(['"reduction"' if letter == "k" else '"parallel"' for letter in letters])
    attributes, values = f"{{indexing_maps = [{maps}], iterator_types = [{iterators}]}}", listed([*map(b.value, types)])
    b.emit(f"vector.contract {attributes} {values} : {types[0]}, {types[1]} into {types[2]}", types[2])


def loop_nest(b: Body) -> None:
    """Updates each element of a view. Only a sequential loop also reads a neighbour."""
    view, style = b.view(), b.chance.choice(["parallel", "forall", "affine"])
    if b.is_kernel or not view.sizes:
        return
    counters = [b.name() for _ in view.sizes]
    place, (zero, one) = f"{view.name}[{listed(counters)}] : {view.type}", (b.constant("index", it) for it in (0, 1))
    read, dialect, rank = place, "affine" if style == "affine" else "memref", len(counters)
    if style == "parallel":
        bounds = f"({listed([zero] * rank)}) to ({listed([b.constant('index', size) for size in view.sizes])})"
        header = f"scf.parallel ({listed(counters)}) = {bounds} step ({listed([one] * rank)}) {{"
    elif style == "forall":
        header = f"scf.forall ({listed(counters)}) in ({listed(view.sizes)}) {{"
    else:
        back = [b.chance.randrange(2) for _ in counters]
        ranges = zip(counters, back, view.sizes, strict=True)
        header = " ".join(f"affine.for {counter} = {first} to {size} {{" for counter, first, size in ranges)
        shifted = [f"{counter} - {first}" for counter, first in zip(counters, back, strict=True)]
        read = f"{view.name}[{listed(shifted)}] : {view.type}"
    with b.region(header, "}" * (rank if style == "affine" else 1)):
        b.values += [(counter, "index") for counter in counters]
        old = b.emit(f"{dialect}.load {read}", view.element)
        for _ in range(b.chance.randint(0, 3)):
            b.chance.choice([integer_op, cast, select, division])(b)
        add = "addf" if view.element in FLOATS else "addi"
        new = b.hidden(f"arith.{add} {old}, {b.value(view.element)} : {view.element}")
        b.line(f"{dialect}.store {new}, {place}")


NESTING = [for_loop, while_loop, conditional, branches, loop_nest]
STATEMENTS: list[Callable[[Body], None]] = [
    *[integer_op, integer_op, division, shift, extended, cast, cast, select, float_op, float_cast, affine_op, basis_op],
    *[call, access, access, allocation, subview, reshape, transfer, vector_access, rearrange, rearrange, reduction],
    *[contraction, *NESTING],
]


def with_arguments(b: Body) -> str:
    types = ["i32", "index", *b.chance.sample(["i8", "i16", "i32", "i64", "index", "f32", "f16", "f64"], 3)]
    arguments = [f"{b.offer(b.name(), ty)}: {ty}" for ty in types]
    for _ in range(2):
        sizes = b.chance.choice([[8], [4, 6], [5, 4], [2, 3, 4]])
        strides: list[int | None] = [*[None] * (len(sizes) - 1), b.chance.choice([1, 1, None])]
        is_dense = b.chance.random() < 0.5
        b.views.append(View(sizes, b.chance.choice(ELEMENTS), None if is_dense else strides, 0 if is_dense else None))
        b.views[-1].name = b.name()
        arguments.append(f"{b.views[-1].name}: {b.views[-1].type}")
    return listed(arguments)


def helper(chance: random.Random, name: str, ty: str) -> str:
    b = Body(chance)
    b.statements = [integer_op, cast, select, division, conditional, for_loop, branches]
    header = f"func.func private {name}({b.offer(b.name(), ty)}: {ty}, {b.offer(b.name(), 'i32')}: i32) -> {ty} {{"
    finish_region(b, [ty], "return")
    return "\n".join([header, *b.lines, "}\n"])


def function(chance: random.Random, name: str, callees: list[tuple[str, str]]) -> str:
    b = Body(chance)
    arguments, b.callees = with_arguments(b), callees
    b.fill(chance.randint(4, 14))
    names, types = zip(*dict.fromkeys([*b.values[-3:], *chance.sample(b.values, 3)]), strict=True)
    b.line(f"return {listed(names)} : {listed(types)}")
    return "\n".join([f"func.func {name}({arguments}) -> ({listed(types)}) {{", *b.lines, "}\n"])


def collective(b: Body, threads: int, thread: str, shared: str) -> None:
    value, way = b.value("i32"), b.chance.randrange(4)
    if way == 0:
        b.emit(f"gpu.all_reduce {b.chance.choice(KINDS)} {value} uniform {{}} : (i32) -> i32", "i32")
    elif way == 1 and threads % 64 == 0:
        cluster = b.chance.choice(["", "", " cluster(size = 4)", " cluster(size = 4, stride = 2)"])
        b.emit(f"gpu.subgroup_reduce {b.chance.choice(KINDS)} {value}{cluster} : (i32) -> i32", "i32")
    elif way == 2 and threads % 64 == 0:
        ty, (moved, is_valid) = b.chance.choice(["i32", "f32", "i64", "i16"]), (b.name(), b.name())
        mode, value = b.chance.choice(["xor", "up", "down", "idx"]), b.value(ty)
        operands = f"{value}, {b.constant('i32', b.chance.choice([1, 2, 5, 16]))}, {b.constant('i32', 32)}"
        b.line(f"{moved}, {is_valid} = gpu.shuffle {mode} {operands} : {ty}")
        b.emit(f"arith.select {is_valid}, {moved}, {value} : {ty}", ty)
    else:
        b.line(f"memref.store {value}, %shared[{thread}] : {shared}")
        b.line("gpu.barrier")
        b.emit(f"memref.load %shared[{b.below(threads)}] : {shared}", "i32")
        b.line("gpu.barrier")


def launch(chance: random.Random, name: str) -> str:
    """A function that launches a kernel, each of whose threads stores one value."""
    b, threads = Body(chance), chance.choice([1, 5, 32, 64, 64, 96, 128])
    arguments, shared, out = with_arguments(b), f"memref<{threads}xi32, {WORKGROUP}>", f"memref<2x{threads}xi32>"
    one, two, count = (b.constant("index", it) for it in (1, 2, threads))
    blocks = f"blocks(%bx, %by, %bz) in (%gx = {two}, %gy = {one}, %gz = {one})"
    sizes = f"{blocks} threads(%tx, %ty, %tz) in (%sx = {count}, %sy = {one}, %sz = {one})"
    b.is_kernel = True
    with b.region(f"gpu.launch {sizes} workgroup(%shared: {shared}) {{"):
        b.values += [("%bx", "index"), ("%tx", "index")]
        total = b.emit("arith.index_cast %tx : index to i32", "i32")
        for _ in range(chance.randint(1, 3)):
            b.fill(chance.randint(0, 4))
            collective(b, threads, "%tx", shared)
            total = b.emit(f"arith.addi {total}, {b.value('i32')} : i32", "i32")
        b.line(f"memref.store {total}, %out[%bx, %tx] : {out}")
        b.line("gpu.terminator")
    return "\n".join([f"func.func {name}({arguments}, %out: {out}) {{", *b.lines, "  return", "}\n"])


def program(seed: int, functions: int = 4) -> str:
    chance = random.Random(seed)
    callees = [(f"@helper{number}", chance.choice(["i32", "i64", "index"])) for number in range(2)]
    texts = [helper(chance, *callee) for callee in callees]
    texts += [function(chance, f"@function{number}", callees) for number in range(functions)]
    return "".join([*texts, launch(chance, "@launch")])


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1])))
