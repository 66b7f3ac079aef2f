"""The linalg dialect. Each function takes an init and its type, and gives the result."""

from collections.abc import Sequence

from .body import listed
from .tensor_body import OPEN, Tensor, TensorBody


def operands(b: TensorBody, inputs: Sequence[Tensor], dest: str, tensor: Tensor, reads_init: bool = True) -> str:
    """An init that is not read may be a new tensor."""
    init = dest if reads_init or b.chance.random() < 0.5 else b.empty(tensor)
    ins = f"ins({listed([b.of(it) for it in inputs])} : {listed(inputs)}) " if inputs else ""
    return f"{ins}outs({init} : {tensor})"


def fill(b: TensorBody, dest: str, tensor: Tensor) -> str:
    return b.made(
        f"linalg.fill ins({b.value(tensor.element)} : {tensor.element}) outs({dest} : {tensor}) -> {tensor}", tensor
    )


def pointwise(b: TensorBody, dest: str, tensor: Tensor) -> str:
    name = b.chance.choice(["copy", "add", "sub", "mul", "max", "min"])
    inputs = [tensor] * (1 if name == "copy" else 2)
    return b.made(f"linalg.{name} {operands(b, inputs, dest, tensor, False)} -> {tensor}", tensor)


def rearrange(b: TensorBody, dest: str, tensor: Tensor) -> str:
    rank = len(tensor.shape)
    if rank == 0:
        return fill(b, dest, tensor)
    if b.chance.random() < 0.5:
        order = b.chance.sample(range(rank), rank)
        source = tensor.sized([tensor.shape[order.index(dim)] for dim in range(rank)])
        return b.made(f"linalg.transpose {operands(b, [source], dest, tensor, False)} permutation = {order}", tensor)
    added = b.chance.randrange(rank)
    source = tensor.sized(tensor.shape[:added] + tensor.shape[added + 1 :])
    return b.made(f"linalg.broadcast {operands(b, [source], dest, tensor, False)} dimensions = [{added}]", tensor)


def reduce(b: TensorBody, dest: str, tensor: Tensor) -> str:
    along, name = b.chance.randint(0, len(tensor.shape)), "addf" if tensor.element == "f32" else "addi"
    source = tensor.sized([*tensor.shape[:along], b.chance.randint(1, 3), *tensor.shape[along:]])
    if len(source.shape) > 3:
        return pointwise(b, dest, tensor)
    return b.made(
        f"linalg.reduce {{ arith.{name} }} {operands(b, [source], dest, tensor)} dimensions = [{along}]", tensor
    )


def product(b: TensorBody, dest: str, tensor: Tensor) -> str:
    shape, inner = tensor.shape, b.chance.choice([1, 2, *tensor.shape])
    ways = [("batch_matmul", [(*shape[:2], inner), (*shape[:1], inner, *shape[2:])])]
    if len(shape) < 3:
        ways = [(["dot", "matvec", "matmul"][len(shape)], [(*shape[:1], inner), (inner, *shape[1:])])]
    if len(shape) in (1, 2) and OPEN not in shape:
        taps = tuple(b.chance.randint(1, 2) for _ in shape)
        ways.append((f"conv_{len(shape)}d", [tuple(a + b - 1 for a, b in zip(shape, taps, strict=True)), taps]))
    name, shapes = b.chance.choice(ways)
    return b.made(f"linalg.{name} {operands(b, [tensor.sized(it) for it in shapes], dest, tensor)} -> {tensor}", tensor)


def generic(b: TensorBody, dest: str, tensor: Tensor) -> str:
    rank, element, reduces = len(tensor.shape), tensor.element, len(tensor.shape) < 3 and b.chance.random() < 0.25
    sizes = [*tensor.shape, *[b.chance.randint(1, 3)] * reduces]
    loops, reads_init = list(range(len(sizes))), reduces or b.chance.random() < 0.4
    subscripts = [loops if b.chance.random() < 0.7 else b.chance.sample(loops, len(loops))]
    subscripts += [b.chance.choice([loops[:rank], loops[1:], loops[::-1]]) for _ in range(b.chance.randint(0, 2))]
    inputs = [tensor.sized([sizes[dim] for dim in own]) for own in subscripts]
    maps = [
        f"affine_map<({listed([f'd{it}' for it in loops])}) -> ({listed([f'd{it}' for it in own])})>"
        for own in [*subscripts, loops[:rank]]
    ]
    kinds = listed(['"parallel"'] * rank + ['"reduction"'] * reduces)
    name, arguments = b.name(), [b.name() for _ in maps]
    header = f"linalg.generic {{indexing_maps = [{listed(maps)}], iterator_types = [{kinds}]}}"
    block = f"^bb0({listed([f'{it}: {element}' for it in arguments])}):"
    outside = b.of(tensor) if b.chance.random() < 0.2 else ""
    with b.region(f"{name} = {header} {operands(b, inputs, dest, tensor, reads_init)} {{ {block}", f"}} -> {tensor}"):
        terms = arguments[:-1]
        if loops and b.chance.random() < 0.3:
            terms.append(b.as_element(b.hidden(f"linalg.index {b.chance.choice(loops)} : index"), element))
        if outside:
            terms.append(b.hidden(f"tensor.extract {outside}{b.indices(tensor)} : {tensor}"))
        result = b.combined(element, terms)
        if reads_init:
            result = b.hidden(f"arith.add{'f' if element == 'f32' else 'i'} {result}, {arguments[-1]} : {element}")
        b.line(f"linalg.yield {result} : {element}")
    return b.offer(name, b.type(tensor))
