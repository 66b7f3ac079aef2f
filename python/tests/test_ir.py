"""Reading, building and changing IR, and passes in Python."""

import pickle
import re

import gpuir
import numpy as np
import pytest
from gpuir import Attribute, Builder, Module, Type
from support import ROOT, SAXPY

SUM = """func.func @f(%x: i32) -> i32 {
  %c = arith.constant 4 : i32
  %y = arith.muli %x, %c : i32
  return %y : i32
}"""


def test_the_page_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec(example, {})  # noqa: S102
    assert re.fullmatch(r"out-of-bounds on line 5\n\d+ bytes; \d+ registers\n", capsys.readouterr().out)


def test_an_error_has_located_diagnostics():
    with pytest.raises(gpuir.Error) as caught:
        Module.parse("func.func @f() -> i1 {\n  return\n}", name="f.mlir")
    (found,) = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (found.severity, found.file, found.line, found.column) == ("error", "f.mlir", 2, 3)
    assert str(caught.value) == f"f.mlir:2:3: error: {found.message}\n  return\n  ^"


def test_an_error_can_be_made_of_a_message():
    error = pickle.loads(pickle.dumps(gpuir.Error("no good")))
    assert (str(error), error.diagnostics[0].message, error.diagnostics[0].line) == ("no good", "no good", None)


def test_bytecode_reads_back():
    module = Module.parse(SAXPY, threads=1)
    assert str(Module.parse(module.bytecode())) == str(Module.parse(module.bytecode(version=5))) == str(module)


def test_walks():
    (load, _) = Module.parse(SAXPY).walk("memref.load")
    loop, function = load.parent, load.parent.parent
    assert (loop.name, function.symbol_name, load.position) == ("scf.for", "saxpy", ("<input>", 13, 15))
    assert load.group("indices") == loop.body.arguments and load.operands[0].argument_of == function.body
    assert [(op.name, index) for op, index in load.result.uses] == [("arith.mulf", 1)]
    assert load.operands[0].type == Type.memref([None], "f32") and load.operands[0].type.shape == (None,)
    assert function["function_type"].signature[0][0].width == 32 and "gpu.kernel" in function
    assert str(load).endswith("= memref.load %arg1[%arg3] : memref<?xf32>")


def test_builds_with_plain_values():
    module = Module.parse("")
    signature = Type.function(["i32", "vector<4xi32>"], ["i32"])
    function = Builder.at_end(module.root.body).create("func.func", sym_name="f", function_type=signature)
    x, row = function.regions[0].add_block(signature.signature[0]).arguments
    builder = Builder.at_start(function.body)
    builder.position = ("dsl.py", 9, 1)
    ten = builder.create("arith.constant", value=10, results=["i32"]).result
    item = builder.create("vector.extract", row, [], static_position=[2], results=["i32"]).result
    test = builder.create("arith.cmpi", x, ten, predicate="slt")
    call = builder.create("func.call", [item, row], callee="f", results=["i32"], no_inline=True)
    builder.create("func.return", builder.create("arith.select", test.result, x, call.result).result)
    test["predicate"], function["a.notes"] = "uge", {"sizes": [1, 2.5], "by": "me"}
    del call["no_inline"]
    module.verify()
    assert (test["predicate"], call["callee"], call["no_inline"], ten.constant) == ("uge", "f", False, 10)
    assert function["a.notes"] == {"by": "me", "sizes": [1, 2.5]} and test.position == ("dsl.py", 9, 1)
    assert "vector.extract %arg1[2] : i32 from vector<4xi32>" in str(module)
    assert (
        Attribute.of([1, 2], "tensor<2xi16>").data
        == Attribute.of(np.array([1, 2]), "tensor<2xi16>").data
        == b"\1\0\2\0"
    )


def test_moves_copies_and_splits():
    module = Module.parse(SUM)
    _, function, constant, product, end = module.walk()
    square = Builder.after(product).copy(product, {constant.result: product.result})
    product.result.replace_uses(square.result)
    Builder.at_start(function.body).move(constant)
    tail = end.split_block()
    Builder.at_end(function.body).create("cf.br", square.result, successors=[tail])
    end.set_operand(0, tail.add_argument("i32"))
    assert gpuir.simulate(module, "f", args=[3]) == [36] and tail.predecessors == [function.body]


def test_misuse_is_an_error():
    module, other = Module.parse(SUM), Module.parse(SUM)
    (product,), (foreign,) = module.walk("arith.muli"), other.walk("arith.muli")
    with pytest.raises(gpuir.Error, match="another module"):
        product.set_operand(0, foreign.result)
    with pytest.raises(gpuir.Error, match="still uses"):
        product.erase()
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="nested"):
        product["a.b"] = endless
    product.replace([product.operands[0]])
    with pytest.raises(gpuir.Error, match="has been erased"):
        product.operands  # noqa: B018
    del other
    assert foreign.parent.symbol_name == "f"


def test_a_dialect_file():
    dialects = gpuir.Dialects.load(ROOT / "examples/tile/tile.ops")
    module = Module.parse((ROOT / "examples/tile/square.mlir").read_text(), dialects=dialects)
    load = module.walk("tile.load")[0]
    new = Builder.after(load).create(
        "tile.load", *load.operands, layout="column_major", results=["!tile.block<8, f16>"]
    )
    assert str(new).endswith("as<column_major> : memref<64x64xf32> -> <8, f16>")


def test_a_pass_gets_options_and_a_loan():
    module, kept = Module.parse(SUM), []

    def scale(function, by, is_loud):
        kept.append(function)
        with pytest.raises(gpuir.Error, match="in use"):
            module.walk()
        for constant in function.walk("arith.constant"):
            constant["value"] *= by
        function["is_loud"] = is_loud

    gpuir.register_pass("scale", scale, on="func.func", options={"by": 2, "is-loud": False})
    module.run("builtin.module(func.func(scale,scale{by=5 is-loud}))")
    assert gpuir.simulate(module, "f", args=[1]) == [40] and module.walk("func.func")[0]["is_loud"] is True
    with pytest.raises(gpuir.Error, match="has ended"):
        kept[0].walk()
    with pytest.raises(gpuir.Error, match="'x' for the option 'by', which is no int"):
        module.run("builtin.module(func.func(scale{by=x}))")


def test_what_a_pass_raises_comes_out():
    module, calls = Module.parse(SUM + SUM.replace("@f", "@g")), []
    gpuir.register_patterns("divide", {"arith.muli": lambda op: calls.append(op) or 1 / 0})
    with pytest.raises(ZeroDivisionError):
        module.run("builtin.module(func.func(divide))")
    assert len(calls) == 1
    gpuir.register_pass("divide", lambda op: op.walk("func.return")[0].erase())
    with pytest.raises(gpuir.Error, match="in the pass 'divide'"):
        module.run("builtin.module(func.func(divide))")
