"""Shapes that generators emit, and on which rewriting one op at a time is apt to take quadratic time."""

from collections.abc import Callable

Shape = Callable[[int], str]


def function(*parts: str | tuple[str] | tuple[str, str]) -> Shape:
    """A tuple is repeated, and joined by its second item. There $i counts from 1, $h is one less, and $k is $i modulo
    15. Anywhere, $n is the count and $m one more."""

    def repeated(count: int, line: str, separator: str = "\n") -> str:
        numbers = range(1, count + 1)
        return separator.join(
            line.replace("$i", str(i)).replace("$h", str(i - 1)).replace("$k", str(i % 15)) for i in numbers
        )

    def text(count: int) -> str:
        body = "\n".join(part if isinstance(part, str) else repeated(count, *part) for part in parts)
        whole = f"func.func @f(%a: memref<?xf32>, %i0: index, %s0: f32, %q: i1, %flag: i32) {{\n{body}\nreturn\n}}"
        return whole.replace("$n", str(count)).replace("$m", str(count + 1))

    return text


def store(value: str, index: str = "%i0") -> str:
    return f"memref.store {value}, %a[{index}] : memref<?xf32>"


def use(value: str, kind: str) -> str:
    return f'"x.use"({value}) : ({kind}) -> ()'


def make(value: str, kind: str) -> str:
    return f'{value} = "x.make"() : () -> {kind}'


INDEX = "%c$i = arith.constant $i : index\n"
GUARDED = (
    INDEX + "%s$i = scf.if %q -> f32 {\n%x = memref.load %a[%c$i] : memref<?xf32>\n%y = arith.addf %x, SUM : f32\n"
    "scf.yield %y : f32\n} else {\nscf.yield SUM : f32\n}"
)
ROTATED = (
    "%e$i = vector.extract %v$h[15] : f32 from vector<16xf32>\n%s$i = arith.mulf %e$i, %s$h : f32\n"
    "%v$i = vector.insert %s$i, %v$h[$k] : f32 into vector<16xf32>"
)
END = "^end(%r: f32):\n" + store("%r")
WIDE = "vector<$mxf32>"
ARRAY = "!llvm.array<$m x f32>"
FLOATS = ("f32", ", ")

SHAPES: dict[str, Shape] = {
    "running-index": function(
        "%one = arith.constant 1 : index", ("%i$i = arith.addi %i$h, %one : index\n" + store("%s0", "%i$i"),)
    ),
    "vector-chain": function(
        make("%v0", "vector<16xf32>"),
        (ROTATED,),
        use("%v$n", "vector<16xf32>"),
    ),
    "wide-vector": function(
        make("%v0", WIDE),
        (make("%x$i", "f32") + f"\n%v$i = vector.insert %x$i, %v$h[$i] : f32 into {WIDE}",),
        (f"%e$i = vector.extract %v$n[$i] : f32 from {WIDE}\n" + store("%e$i"),),
    ),
    "wide-array": function(
        make("%v0", ARRAY),
        (make("%x$i", "f32") + f"\n%v$i = llvm.insertvalue %x$i, %v$h[$i] : {ARRAY}",),
        (f"%e$i = llvm.extractvalue %v$n[$i] : {ARRAY}\n" + store("%e$i"),),
    ),
    "wide-constant": function(
        f"%v0 = arith.constant dense<0.0> : {WIDE}",
        (f"%x$i = arith.constant $i.0 : f32\n%v$i = vector.insert %x$i, %v$h[$i] : f32 into {WIDE}",),
        use("%v$n", WIDE),
    ),
    "same-guard": function((GUARDED.replace("SUM", "%s$h"),), store("%s$n")),
    "guarded-results": function((GUARDED.replace("SUM", "%s0"),), (store("%s$i"),)),
    "guard-inside": function(("scf.if %q {\n" + use("%q", "i1") + "\n}\n" + store("%s0"),)),
    "branch-inside": function(
        ("cf.cond_br %q, ^t$i, ^j$i\n^t$i:\n" + use("%q", "i1") + "\ncf.br ^j$i\n^j$i:\n" + store("%s0"),)
    ),
    "wide-switch": function(
        "cf.switch %flag : i32, [default: ^end(%s0 : f32),",
        ("$i: ^b$i", ", "),
        "]",
        ("^b$i:\n%x$i = arith.constant $i.0 : f32\ncf.br ^end(%x$i : f32)",),
        END,
    ),
    "switch-arguments": function(
        "cf.switch %flag : i32, [default: ^end(%s0 : f32),",
        ("$i: ^b$i(%s0, %q : f32, i1)", ", "),
        "]",
        ("^b$i(%x$i: f32, %unused$i: i1):\n" + INDEX + store("%x$i", "%c$i") + "\ncf.br ^end(%x$i : f32)",),
        END,
    ),
    "fall-through": function(
        "cf.switch %flag : i32, [default: ^end(%s0 : f32),",
        ("$i: ^b$h", ", "),
        "]",
        ("^b$h:\ncf.br ^b$i",),
        "^b$n:\n" + make("%x", "f32") + "\ncf.br ^end(%x : f32)",
        END,
    ),
    "index-switch": function(
        "%r = scf.index_switch %i0 -> f32",
        ("case $i {\n%x = arith.constant $i.0 : f32\n%y = arith.negf %x : f32\nscf.yield %y : f32\n}",),
        "default {\nscf.yield %s0 : f32\n}",
        store("%r"),
    ),
    "long-loop": function(
        make("%end", "index"),
        "%one = arith.constant 1.0 : f32\nscf.for %i = %i0 to %end step %i0 {",
        ("%x$i = arith.mulf %s$h, %one : f32\n%s$i = arith.addf %x$i, %s0 : f32",),
        store("%s$n", "%i") + "\n}",
    ),
    "wide-loop": function(
        make("%end", "index"),
        (make("%x$i", "f32"),),
        "%one = arith.constant 1.0 : f32\n%r:$n = scf.for %i = %i0 to %end step %i0 iter_args(",
        ("%p$i = %x$i", ", "),
        ") -> (",
        FLOATS,
        ") {",
        ("%y$i = arith.mulf %p$i, %one : f32\n%z$i = arith.addf %y$i, %s0 : f32",),
        "scf.yield",
        ("%z$i", ", "),
        ":",
        FLOATS,
        "}",
        (store("%r#$h"),),
    ),
    "regions": function(
        (
            "%s$i = scf.execute_region -> f32 {\n"
            + make("%c", "i1")
            + "\ncf.cond_br %c, ^a, ^b\n^a:\n"
            + store("%s$h")
            + "\ncf.br ^b\n^b:\nscf.yield %s$h : f32\n}",
        ),
        store("%s$n"),
    ),
}
