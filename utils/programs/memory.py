"""Memrefs, and loops over their elements."""

import math

from .body import ELEMENTS, FLOATS, Body, View, listed
from .scalars import cast, division, integer_op, select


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
