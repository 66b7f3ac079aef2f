"""Loops, branches and calls."""

from collections.abc import Sequence

from .body import INTEGERS, Body, listed


def finish_region(b: Body, types: Sequence[str], terminator: str = "scf.yield") -> None:
    b.fill(b.chance.randint(0, 4))
    b.line(f"{terminator} {listed([b.value(ty) for ty in types])} : {listed(types)}")


def for_loop(b: Body) -> None:
    types, counter, ty = b.carried_types(), b.name(), b.chance.choice(["index", "index", "i32"])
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
    types = ["index", *b.carried_types()]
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
    types = b.carried_types()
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
