"""The tensor dialect. An update takes a tensor and its type, and gives the new version."""

import math
from collections.abc import Sequence

from .body import listed, vector
from .tensor_body import OPEN, Tensor, TensorBody


def window(b: TensorBody, whole: Tensor) -> tuple[str, Tensor]:
    """The lists of a slice, and its type."""
    offsets, sizes, steps = [], [], []
    for size in whole.shape:
        step = b.chance.choice([1, 1, 2])
        count = b.chance.choice([OPEN, 1, 2]) if size == OPEN else b.chance.randint(1, (size + step - 1) // step)
        step = 1 if size == OPEN else step
        offsets.append("0" if count == OPEN or b.chance.random() < 0.3 else b.start(size, (count - 1) * step + 1))
        sizes.append(count)
        steps.append(step)
    kept = [size for size in sizes if size != 1] if b.chance.random() < 0.4 else sizes
    return f"[{listed(offsets)}] [{listed([b.size(size) for size in sizes])}] [{listed(steps)}]", whole.sized(kept)


def insert(b: TensorBody, dest: str, tensor: Tensor) -> str:
    return b.made(f"tensor.insert {b.value(tensor.element)} into {dest}{b.indices(tensor)} : {tensor}", tensor)


def insert_slice(b: TensorBody, dest: str, tensor: Tensor) -> str:
    lists, part = window(b, tensor)
    return b.made(f"tensor.insert_slice {b.of(part)} into {dest}{lists} : {part} into {tensor}", tensor)


def shift(b: TensorBody, dest: str, tensor: Tensor) -> str:
    """Copies a slice to a place that may overlap it."""
    sizes = [size if size == OPEN else b.chance.randint(1, size) for size in tensor.shape]
    starts = [
        ["0" if it == OPEN else b.start(whole, it) for whole, it in zip(tensor.shape, sizes, strict=True)]
        for _ in range(2)
    ]
    part, rest = tensor.sized(sizes), f"[{listed([b.size(size) for size in sizes])}] {[1] * len(sizes)}"
    moved = b.made(f"tensor.extract_slice {dest}[{listed(starts[0])}] {rest} : {tensor} to {part}", part)
    return b.made(f"tensor.insert_slice {moved} into {dest}[{listed(starts[1])}] {rest} : {part} into {tensor}", tensor)


def write_vector(b: TensorBody, dest: str, tensor: Tensor) -> str:
    if not tensor.shape:
        return insert(b, dest, tensor)
    ty = vector([b.chance.choice([2, 4])], tensor.element)
    return b.made(f"vector.transfer_write {b.value(ty)}, {dest}{b.indices(tensor)} : {ty}, {tensor}", tensor)


def read(b: TensorBody) -> None:
    tensor = b.tensor()
    place, ty = f"{b.of(tensor)}{b.indices(tensor)}", vector([b.chance.choice([2, 4])], tensor.element)
    if tensor.shape and b.chance.random() < 0.25:
        b.emit(f"vector.transfer_read {place}, {b.value(tensor.element)} : {tensor}, {ty}", ty)
    else:
        b.emit(f"tensor.extract {place} : {tensor}", tensor.element)


def extract_slice(b: TensorBody) -> None:
    tensor = b.tensor()
    lists, part = window(b, tensor)
    b.made(f"tensor.extract_slice {b.of(tensor)}{lists} : {tensor} to {part}", part)


def element_body(b: TensorBody, header: str, footer: str, tensor: Tensor, reads: Sequence[str]) -> str:
    """A region that gives the element at some indices."""
    name, indices = b.name(), [b.name() for _ in tensor.shape]
    with b.region(f"{name} = {header} {{ ^bb0({listed([f'{it}: index' for it in indices])}):", f"}} : {footer}"):
        operands = [b.hidden(f"tensor.extract {source}[{listed(indices)}] : {tensor}") for source in reads]
        operands += [b.as_element(index, tensor.element) for index in indices if b.chance.random() < 0.5]
        b.line(f"tensor.yield {b.combined(tensor.element, operands)} : {tensor.element}")
    return b.offer(name, b.type(tensor))


def generate(b: TensorBody) -> None:
    tensor = b.tensor()
    element_body(b, f"tensor.generate {b.open_sizes(tensor)}", str(tensor), tensor, [b.of(tensor)])


def pad(b: TensorBody) -> None:
    tensor = b.tensor()
    if not tensor.shape or math.prod(map(abs, tensor.shape)) > 16:
        return
    low, high = ([0 if size == OPEN else b.chance.randint(0, 2) for size in tensor.shape] for _ in range(2))
    padded = tensor.sized([sum(sizes) for sizes in zip(tensor.shape, low, high, strict=True)])
    element_body(b, f"tensor.pad {b.of(tensor)} low{low} high{high}", f"{tensor} to {padded}", padded, [])


def concatenate(b: TensorBody) -> None:
    tensor = b.tensor()
    dims = [dim for dim, size in enumerate(tensor.shape) if 0 < size < 5]
    if dims:
        along = b.chance.choice(dims)
        joined = tensor.sized([size * (1 + (dim == along)) for dim, size in enumerate(tensor.shape)])
        b.made(f"tensor.concat dim({along}) {b.of(tensor)}, {b.of(tensor)} : ({tensor}, {tensor}) -> {joined}", joined)


def retype(b: TensorBody) -> None:
    """Gives the same elements another type, under which a later update must not change them."""
    tensor, way = b.tensor(), b.chance.randrange(4)
    source, rank, count = b.of(tensor), len(tensor.shape), math.prod(tensor.shape)
    if way == 0 or rank == 0 or OPEN in tensor.shape:
        hidden = tensor.sized([OPEN] * rank)
        vague = b.hidden(f"tensor.cast {source} : {tensor} to {hidden}")
        b.made(f"tensor.cast {vague} : {hidden} to {tensor}", tensor)
    elif way == 1:
        result, sizes = tensor.sized(tensor.shape[::-1]), f"tensor<{rank}xindex>"
        shape = b.hidden(f"arith.constant dense<{list(result.shape)}> : {sizes}")
        b.made(f"tensor.reshape {source}({shape}) : ({tensor}, {sizes}) -> {result}", result)
    elif rank > 1:
        result = tensor.sized([count])
        b.made(f"tensor.collapse_shape {source} {[list(range(rank))]} : {tensor} into {result}", result)
    else:
        result = tensor.sized([count // 2, 2] if count % 2 == 0 else [1, count])
        b.made(
            f"tensor.expand_shape {source} [[0, 1]] output_shape {list(result.shape)} : {tensor} into {result}", result
        )


def arithmetic(b: TensorBody) -> None:
    tensor, way = b.tensor(), b.chance.randrange(4)
    operands, is_float = f"{b.of(tensor)}, {b.of(tensor)}", tensor.element == "f32"
    if way == 0:
        b.made(f"arith.select {b.value('i1')}, {operands} : {tensor}", tensor)
    elif way == 1:
        b.made(f"bufferization.alloc_tensor() copy({b.of(tensor)}) : {tensor}", tensor)
    elif b.has_arithmetic:
        name = b.chance.choice(["addf", "subf"] if is_float else ["addi", "muli", "xori"])
        b.made(f"arith.{name} {operands} : {tensor}", tensor)
