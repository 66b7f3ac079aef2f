"""Vectors, and their transfers."""

import math

from .body import KINDS, Body, listed, parts, vector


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
