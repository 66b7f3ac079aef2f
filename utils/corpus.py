"""Makes large, seeded inputs in which no function stands twice, with about the variety of real files.

A unit is a function, or a module whose functions name each other. Units come from the tests, the examples and the
program generator, as written or lowered, and each use of one gives it other names, types, sizes and constants.
"""

import random
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from pieces import MARKER, outputs
from programs import program

ROOT = Path(__file__).resolve().parent.parent
MLIR = "mlir-opt-22"
AS_PRINTED = ["--mlir-print-local-scope"]
TO_LLVM = ["--convert-vector-to-scf", "--expand-strided-metadata", "--lower-affine", "--convert-scf-to-cf"]
TO_LLVM += ["--convert-to-llvm", "--reconcile-unrealized-casts", *AS_PRINTED]
FOLDERS = ["test/dialects", "test/conversion", "test/transforms", "test/translate", "test/simulate", "examples"]
# These belong to a whole file, or are refused by one of the two programs.
UNSUITABLE = re.compile(r'distinct\[|dense_resource|struct<"|#(rocdl|nvvm)\.target|\d{5,}x')
LIKE_TYPES = [["f16", "bf16", "f32", "f64"], ["i8", "i16", "i32", "i64"]]
LONGEST_UNIT = 12_000
BATCH = 500


def children(module: str) -> list[str]:
    """Of a printed module."""
    return re.findall(r"^  \S.*\n(?:(?:   |  [}^]).*\n)*", module, re.MULTILINE)


def units_of(printed: str) -> Iterator[str]:
    def is_alone(child: str) -> bool:
        names = set(re.findall(r"@[\w$.]+", child))
        return len(names) == 1 and child.endswith("}\n") and len(re.findall(rf"{re.escape(*names)}\b", printed)) == 1

    for child in filter(is_alone, children(printed)):
        yield f"module {{\n{child}}}\n"
        printed = printed.replace(child, "", 1)
    yield printed


def seeds() -> list[str]:
    paths = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*.mlir") if "invalid" not in path.name)
    texts = [piece for path in paths for piece in path.read_text(errors="replace").split(MARKER)]
    written = [unit for printed in outputs(MLIR, texts, AS_PRINTED) for unit in units_of(printed)]
    suitable = [unit for unit in written if len(unit) < LONGEST_UNIT and not UNSUITABLE.search(unit)]
    lowered = (unit for unit in outputs(MLIR, suitable[::2], TO_LLVM) if len(unit) < LONGEST_UNIT)
    return [unit for unit in [*suitable, *lowered] if children(unit)]


def varied(text: str, rng: random.Random) -> str:
    """Not always valid."""
    for like in LIKE_TYPES:
        old, new = rng.choice(like), rng.choice(like)
        text = re.sub(rf"(?:(?<=[\d?\]*]x)|(?<!array<)\b){old}\b", new, text)
    sizes = sorted(set(re.findall(r"[<x]([2-9]|\d\d+)(?=x)", text)))
    for size in rng.sample(sizes, min(len(sizes), rng.randint(0, 2))):
        text = re.sub(rf"(?<=[<x\[ ]){size}(?=[x,\]])", str(int(size) * rng.randint(2, 5)), text)

    def sometimes(make: Callable[[], object]) -> Callable[[re.Match[str]], str]:
        return lambda found: str(make()) if rng.random() < 0.3 else found[0]

    text = re.sub(r"(?<=constant[ (])[1-9]\d*(?= : i(?!1\b))", sometimes(lambda: rng.randint(1, 120)), text)
    # In attributes, and in the expressions of maps.
    text = re.sub(r"(?<== )[1-9]\d*(?= : (?:i32|i64|index))", sometimes(lambda: 1 << rng.randint(0, 8)), text)
    text = re.sub(r"(?:(?<=[ds]\d [-+*] )|(?<=div )|(?<= mod ))[1-9]\d*", lambda _: str(rng.randint(2, 64)), text)
    suffix = f"_{rng.randrange(1 << 16):x}"
    text = re.sub(r"@(?!llvm\b|_)\w+", lambda found: found[0] + suffix, text)
    return re.sub(r"\d\.\d+e[+-]\d+", sometimes(lambda: rng.randint(1, 400) / 8), text)


def distinct(batches: Iterator[list[str]], accepts: Callable[[list[str]], list[bool]]) -> Iterator[str]:
    """The accepted texts that differ from all earlier ones in more than names."""
    seen: set[str] = set()
    for batch in batches:
        fresh = {re.sub(r"[%@^][\w$.-]+", "", text): text for text in batch}
        texts = [text for key, text in fresh.items() if key not in seen]
        seen.update(fresh)
        yield from (text for text, is_accepted in zip(texts, accepts(texts), strict=True) if is_accepted)


def agreeing(program: str, flags: list[str]) -> Callable[[list[str]], list[bool]]:
    """Accepts what both programs make the same of."""

    def accepts(texts: list[str]) -> list[bool]:
        own = outputs(program, texts, flags)
        left = [text for text, output in zip(texts, own, strict=True) if output]
        theirs = dict(zip(left, outputs(MLIR, left, flags), strict=False))
        return [bool(output) and output == theirs[text] for text, output in zip(texts, own, strict=True)]

    return accepts


def variants(units: list[str], accepts: Callable[[list[str]], list[bool]], batch: int = BATCH) -> Iterator[str]:
    rng = random.Random(1)
    return distinct(([varied(unit, rng) for unit in rng.choices(units, k=batch)] for _ in count()), accepts)


def up_to(size: int, texts: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Numbered, until they have so many bytes."""
    for number, text in enumerate(texts):
        yield number, text
        if (size := size - len(text)) <= 0:
            return


def modules(size: int, accepts: Callable[[list[str]], list[bool]]) -> str:
    """Each unit in a named module of its own."""
    generated = outputs(MLIR, [program(seed, functions=1) for seed in range(20)], AS_PRINTED)
    units = up_to(size, variants([*seeds(), *(unit for unit in generated if len(unit) < LONGEST_UNIT)], accepts))
    return "".join(re.sub(r"^module (@\S+ )?", f"module @m{number} ", unit) for number, unit in units)
