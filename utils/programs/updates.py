"""Chains of updates of one tensor, through slices, loops, branches and calls. Bufferization tries to do them in place."""

from collections.abc import Callable

from . import structured, tensors
from .body import listed
from .tensor_body import Tensor, TensorBody

Update = Callable[[TensorBody, str, Tensor], str]


def chain(b: TensorBody, dest: str, tensor: Tensor, is_carried: bool = False) -> str:
    """What a loop carries must stay in its buffer, so there no update takes a new tensor as its init."""
    for _ in range(b.chance.randint(1, 2)):
        updates = [*IN_PLACE, *([] if is_carried else ANYWHERE), *(NESTING if b.depth < 3 else [])]
        dest = b.chance.choice(updates)(b, dest, tensor)
        if b.chance.random() < 0.4:
            tensors.read(b)
    return dest


def in_slice(b: TensorBody, dest: str, tensor: Tensor) -> str:
    lists, part = tensors.window(b, tensor)
    old = b.made(f"tensor.extract_slice {dest}{lists} : {tensor} to {part}", part)
    new = b.chance.choice([*IN_PLACE, *ANYWHERE])(b, old, part)
    return b.made(f"tensor.insert_slice {new} into {dest}{lists} : {part} into {tensor}", tensor)


def in_loop(b: TensorBody, dest: str, tensor: Tensor) -> str:
    name, counter, carried = b.name(), b.name(), b.name()
    bounds = f"{b.constant('index', 0)} to {b.below(4)} step {b.constant('index', 1)}"
    with b.region(f"{name} = scf.for {counter} = {bounds} iter_args({carried} = {dest}) -> ({tensor}) {{"):
        b.values += [(counter, "index"), (carried, b.type(tensor))]
        b.line(f"scf.yield {chain(b, carried, tensor, is_carried=True)} : {tensor}")
    return b.offer(name, b.type(tensor))


def in_branch(b: TensorBody, dest: str, tensor: Tensor) -> str:
    name = b.name()
    for opening, closing in [(f"{name} = scf.if {b.value('i1')} -> ({tensor}) {{", "} else {"), ("", "}")]:
        with b.region(opening, closing):
            b.line(
                f"scf.yield {chain(b, dest, tensor, is_carried=True) if b.chance.random() < 0.7 else dest} : {tensor}"
            )
    return b.offer(name, b.type(tensor))


def in_rows(b: TensorBody, dest: str, tensor: Tensor) -> str:
    """Each thread reads and writes only its own row of the shared output."""
    if not tensor.shape:
        return tensors.insert(b, dest, tensor)
    name, thread, shared, row = b.name(), b.name(), b.name(), tensor.sized([1, *tensor.shape[1:]])
    offsets, sizes = [thread, *["0"] * (len(row.shape) - 1)], [b.size(size) for size in row.shape]
    lists = f"[{listed(offsets)}] [{listed(sizes)}] {[1] * len(sizes)}"
    header = f"scf.forall ({thread}) in ({b.size(tensor.shape[0])}) shared_outs({shared} = {dest}) -> ({tensor}) {{"
    with b.region(f"{name} = {header}"):
        b.offer(thread, "index")
        old = b.made(f"tensor.extract_slice {shared}{lists} : {tensor} to {row}", row)
        new = b.chance.choice([*IN_PLACE, *ANYWHERE])(b, old, row)
        with b.region("scf.forall.in_parallel {"):
            b.line(f"tensor.parallel_insert_slice {new} into {shared}{lists} : {row} into {tensor}")
    return b.offer(name, b.type(tensor))


def in_call(b: TensorBody, dest: str, tensor: Tensor) -> str:
    names = [name for name, ty in b.callees if ty == str(tensor)]
    if not names:
        return structured.generic(b, dest, tensor)
    return b.made(f"func.call {b.chance.choice(names)}({dest}, {b.value('i32')}) : ({tensor}, i32) -> {tensor}", tensor)


def update(b: TensorBody) -> None:
    tensor = b.tensor()
    chain(b, b.of(tensor), tensor)


IN_PLACE: list[Update] = [tensors.insert, tensors.insert, tensors.insert_slice, tensors.shift, tensors.write_vector]
IN_PLACE += [structured.fill, structured.reduce, structured.product]
ANYWHERE: list[Update] = [structured.generic, structured.generic, structured.pointwise, structured.rearrange, in_call]
NESTING: list[Update] = [in_slice, in_slice, in_loop, in_branch, in_rows]
