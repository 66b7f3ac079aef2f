//! Reading, building and changing IR through the public API, and passes of one's own.

use std::time::Instant;

use gpuir::ops::{arith, cases, cf, func, linalg, scf};
use gpuir::{
    Attribute, Dialects, Error, ErrorKind, Literal, Module, NewOp, OpId, ParseOptions, Pass, Pattern, Place, Position,
    Type,
};

const SUM: &str = "func.func @f(%x: i32) -> i32 {
  %c = arith.constant 4 : i32
  %y = arith.muli %x, %c : i32
  %z = arith.addi %y, %x : i32
  return %z : i32
}";

fn first(module: &Module, name: &str) -> OpId {
    module.walk().find(|op| op.name() == name).unwrap().id()
}

#[track_caller]
fn fails<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == ErrorKind::Failed && error.to_string().contains(words), "{error}");
}

#[test]
fn builds_loops_and_branches() -> Result<(), Error> {
    let mut module = Module::parse("")?;
    let mut editor = module.edit();
    let function = editor.create(func::func("f", &Type::function(&[Type::INDEX], &[Type::F32])?))?;
    let (entry, n) = editor.add_block(function, 0, &[Type::INDEX])?;
    let (exit, total) = editor.add_block(function, 0, &[Type::F32])?;
    editor.go_to(Place::End(entry))?;
    let one = editor.value(arith::constant(1).result(Type::INDEX))?;
    let start = editor.value(arith::constant(1).result(Type::F32))?;
    let repeat = editor.create(scf::r#for(one, n[0], one, &[start]).result(Type::F32))?;
    editor.create(cf::br(&[editor.get(repeat)?.result(0)?.id()], exit))?;
    let (body, carried) = editor.add_block(repeat, 0, &[Type::INDEX, Type::F32])?;
    editor.go_to(Place::Start(body))?;
    editor.come_from(&Position::new("dsl.py", 7, 3))?;
    let twice = editor.value(arith::addf(carried[1], carried[1]).attr("fastmath", cases::FastMathFlags::NNAN))?;
    editor.create(scf::r#yield(&[twice]))?;
    editor.go_to(Place::End(exit))?;
    editor.create(func::r#return(&total))?;

    let sum = module.get(twice)?.defining_op().unwrap();
    assert_eq!((sum.position(), sum.get("fastmath")), (Some(Position::new("dsl.py", 7, 3)), Some("nnan".into())));
    let simulation = module.simulate("f", [5.into()], &Default::default(), &mut std::io::sink())?;
    assert_eq!(simulation.results, [Literal::Float(16.0)]);
    Ok(())
}

#[test]
fn a_named_linalg_op_gets_its_body() -> Result<(), Error> {
    let text = |ops: &str| format!("func.func @f(%a: memref<2x2xf16>, %b: memref<2x2xf32>) {{ {ops} return }}");
    let mut module = Module::parse(text(""))?;
    let end = module.get(first(&module, "func.return"))?;
    let (end, arguments) = (end.id(), Vec::from_iter(end.block().unwrap().arguments().map(|it| it.id())));
    let (a, b, mut editor) = (arguments[0], arguments[1], module.edit());
    editor.go_to(Place::Before(end))?;
    editor.create(linalg::matmul(&[a, a], &[b]))?;
    editor.create(linalg::exp(&[b], &[b]))?;
    editor.create(linalg::transpose(b, b, &[1, 0]))?;
    fails(editor.create(linalg::matmul(&[a], &[b])), "is given 2 operands, but takes 3");
    let expected = text(
        "linalg.matmul ins(%a, %a : memref<2x2xf16>, memref<2x2xf16>) outs(%b : memref<2x2xf32>)
        linalg.exp ins(%b : memref<2x2xf32>) outs(%b : memref<2x2xf32>)
        linalg.transpose ins(%b : memref<2x2xf32>) outs(%b : memref<2x2xf32>) permutation = [1, 0]",
    );
    let mut generic = gpuir::PrintOptions::default();
    generic.generic = true;
    assert_eq!(module.print(&generic), Module::parse(expected)?.print(&generic));
    module.verify()
}

#[test]
fn misuse_is_an_error_and_changes_nothing() -> Result<(), Error> {
    let (mut module, other) = (Module::parse(SUM)?, Module::parse(SUM)?);
    let [function, product, sum] = ["func.func", "arith.muli", "arith.addi"].map(|name| first(&module, name));
    let [x, y] = [module.get(product)?.operand(0)?.id(), module.get(product)?.result(0)?.id()];
    let z = module.get(sum)?.result(0)?.id();
    let foreign = other.get(first(&other, "arith.muli"))?.result(0)?.id();
    let (root, body) = (module.root().id(), module.get(function)?.body().unwrap().id());
    let mut editor = module.edit();
    editor.go_to(Place::Before(sum))?;
    fails(editor.create(arith::addi(x, foreign)), "of another module");
    fails(editor.erase(product), "'arith.addi' op still uses the 'arith.muli' op");
    fails(editor.erase(root), "is the root");
    fails(editor.erase_argument(x), "still uses the argument");
    fails(editor.replace(product, &[]), "has 1 results");
    fails(editor.replace(product, &[y]), "erased with it");
    fails(editor.replace(product, &[z]), "made of its own result");
    fails(editor.move_op(function, Place::End(body)), "into itself");
    fails(editor.move_block(body, function, 1), "has no region #1");
    fails(editor.set_operand(sum, 2, x), "has no operand #2");
    fails(editor.set(function, "sym_name", 3), "attribute 'sym_name' cannot be 3");
    fails(editor.unset(function, "sym_name"), "requires attribute 'sym_name'");
    fails(editor.create(NewOp::new("arith.adi")), "did you mean 'arith.addi'?");
    fails(editor.create(NewOp::new("arith.addi").operand(x)), "is given 1 operands, but takes 2");
    fails(editor.create(NewOp::new("arith.cmpi").operand(x).operand(x).attr("predicate", "less")), "one of eq, ne");
    fails(editor.create(arith::constant(256).result(Type::I8)), "256 is no value of the type i8");
    fails(editor.create(arith::extsi(x)), "needs its result types");
    fails(editor.value(func::r#return(&[])), "has 0 results");
    assert_eq!(module.to_string(), other.to_string());

    module.edit().replace(sum, &[y])?;
    fails(module.get(sum), "the op has been erased");
    fails(module.edit().set_operand(product, 0, z), "the value has been erased");
    fails(module.clone().get(product), "of another module");
    module.run("builtin.module()")?;
    fails(module.get(product), "from before a pass ran");
    Ok(())
}

/// Whatever is done to it, a module prints, and reads back if it verifies.
#[test]
fn random_edits_corrupt_nothing() -> Result<(), Error> {
    let text = include_str!("../../examples/kernels/fn-any-saxpy.mlir");
    for seed in 0..60 {
        let (mut module, mut random) = (Module::parse(text)?, fastrand::Rng::with_seed(seed));
        if seed % 2 == 0 {
            module.run("builtin.module(convert-scf-to-cf)")?;
        }
        let ops: Vec<_> = module.walk().map(|op| op.id()).collect();
        let blocks: Vec<_> = module.walk().flat_map(|op| op.block()).map(|block| block.id()).collect();
        let values: Vec<_> = module.walk().flat_map(|op| op.operands()).map(|value| value.id()).collect();
        for _ in 0..8 {
            let [op, other] = [0; 2].map(|_| ops[random.usize(..ops.len())]);
            let [value, new] = [0; 2].map(|_| values[random.usize(..values.len())]);
            let (block, mut editor) = (blocks[random.usize(..blocks.len())], module.edit());
            let outcome = editor.go_to(Place::After(other)).and_then(|()| match random.u8(..12) {
                0 => editor.erase(op),
                1 => editor.erase_block(block),
                2 => editor.replace(op, &[value]),
                3 => editor.replace_uses(value, new),
                4 => editor.move_op(op, Place::Start(block)),
                5 => editor.move_block(block, op, 0),
                6 => editor.copy(op, &[(value, new)]).map(drop),
                7 => editor.split_block(op).map(drop),
                8 => editor.set_type(value, &Type::F16),
                9 => editor.set_group(op, "indices", &[value, new]),
                10 => editor.set_successor(op, 0, block),
                _ => editor.create(cf::br(&[value], block)).map(drop),
            });
            let (verdict, printed) = (module.verify(), module.to_string());
            let is_bug = |error: &Error| error.kind() == ErrorKind::Internal;
            assert!(!outcome.as_ref().is_err_and(is_bug) && !verdict.as_ref().is_err_and(is_bug), "seed {seed}");
            assert!(!printed.contains("internal error"), "seed {seed}: {printed}");
            assert!(module.walk().flat_map(|op| op.operands()).all(|it| module.get(it.id()).is_ok()), "seed {seed}");
            if verdict.is_ok() {
                assert_eq!(Module::parse(&*printed)?.to_string(), printed, "seed {seed}");
            }
        }
    }
    Ok(())
}

#[test]
fn types_and_attributes_outlive_their_module() -> Result<(), Error> {
    let text = r#"func.func private @g(memref<7x?xf16, affine_map<(i, j) -> (i * 913 + j)>, 3>)
        attributes {note = {ids = [distinct[0]<"only here">], at = loc("gone.py":1:2), all = dense<[81, 82]> : tensor<2xi9>}}"#;
    let source = Module::parse(text)?;
    let function = source.get(first(&source, "func.func"))?;
    let (note, Some(Literal::Type(ty))) = (function.attr("note").unwrap(), function.get("function_type")) else {
        panic!()
    };
    let expected = source.to_string();
    let input = ty.signature().unwrap().0.remove(0);
    assert_eq!((input.kind(), input.shape()), ("memref".into(), Some(vec![Some(7), None])));
    assert_eq!((input.element(), input.parameter("memory_space")), (Some(Type::F16), Some(3.into())));

    let mut module = Module::parse("")?;
    module.edit().create(func::func("g", &ty).attr("sym_visibility", "private").attr("note", note))?;
    drop((source, ty, input));
    let copy = module.clone();
    drop(module);
    // These would take the places of what had been freed.
    let _others: Vec<_> = (0..500).map(|number| Attribute::new([number; 3])).collect();
    assert_eq!(copy.to_string(), expected);
    Ok(())
}

#[test]
fn plain_values_become_what_is_asked_for() -> Result<(), Error> {
    let pair = Type::vector(&[2], &Type::F32)?;
    assert_eq!(Attribute::typed([1, 2], &pair)?, Attribute::parse("dense<[1.0, 2.0]> : vector<2xf32>")?);
    assert_eq!(Attribute::dense(&pair, &[0, 0, 128, 63])?.value(), Literal::Float(1.0));
    assert_eq!(Attribute::typed(255, &Type::I8)?.value(), Literal::Int(-1));
    assert_eq!(Attribute::parse("#nvvm.target<chip = \"sm_90\">")?.parameter("chip"), Some("sm_90".into()));
    fails(Attribute::typed(-1, &Type::parse("ui8")?), "-1 is no value");
    fails(Attribute::typed([1, 2, 3], &pair), "3 elements");
    fails(Type::vector(&[0], &Type::F32), "positive constant sizes");
    fails(Type::parse("i32 i32"), "<text>:1:5: error: expected the end");
    Ok(())
}

#[test]
fn nesting_has_the_limit_of_text() {
    let mut module = Module::parse("").unwrap();
    let mut editor = module.edit();
    let mut nest = || -> Result<(), Error> {
        let inner = editor.create(NewOp::new("builtin.module"))?;
        let (body, _) = editor.add_block(inner, 0, &[])?;
        editor.go_to(Place::End(body))
    };
    fails((0..5000).try_for_each(|_| nest()), "deeper than the limit");
    assert!(Module::parse(module.to_bytecode().unwrap()).is_ok());
}

#[test]
fn loads_a_dialect_file() -> Result<(), Error> {
    let mut options = ParseOptions::default();
    options.dialects = Dialects::load([concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tile/tile.ops")])?;
    let mut module = Module::parse_with(include_str!("../../examples/tile/square.mlir"), &options)?;
    drop(options);
    let product = first(&module, "tile.mul");
    let tile = module.get(product)?.operand(0)?.id();
    let mut editor = module.edit();
    editor.go_to(Place::Before(product))?;
    let sum = editor.value(NewOp::new("tile.add").operand(tile).operand(tile))?;
    editor.replace(product, &[sum])?;
    let ty = editor.parse_type("!tile.block<8, f16>")?;
    module.run("builtin.module(canonicalize)")?;
    assert!(module.to_string().contains("tile.add %tile, %tile : <16, f32>"), "{module}");
    drop(module);
    assert_eq!((ty.kind(), ty.parameter("size")), ("tile.block".into(), Some(8.into())));
    fails(Module::parse("")?.edit().create(arith::constant(0).result(ty)), "of a dialect file");
    fails(Dialects::parse("dialect d \"D.\"\nop a \"A.\"\n  operands x: nothing"), "<dialect>:3:");
    Ok(())
}

#[test]
fn a_pass_has_options_and_keeps_to_its_op() -> Result<(), Error> {
    let mark = Pass::new("mark", |pass| {
        let (function, module) = (pass.root().id(), pass.root().parent().unwrap().id());
        fails(pass.set(module, "a.b", 1), "only what is inside it");
        pass.warn(function, "is marked")?;
        let level: i64 = pass.option("level")?;
        pass.set(function, "level", level)
    });
    mark.on("func.func").option("level", "1", "What to mark with.").register()?;
    let mut module = Module::parse(SUM)?;
    let warnings = module.run("builtin.module(func.func(mark{level=3}))")?;
    assert_eq!(warnings[0].message(), "'func.func' op is marked");
    assert!(module.to_string().contains("{level = 3 : i64}"));
    fails(module.run("builtin.module(func.func(mark{level=x}))"), "<input>:1:1: error: 'x' is no value for the option");
    fails(module.run("builtin.module(mark)"), "did you intend to nest?");
    fails(Pass::new("cse", |_| Ok(())).register(), "built-in");
    fails(Pass::new("a,b", |_| Ok(())).register(), "no name for a pass");
    Ok(())
}

#[test]
fn a_bad_pass_is_an_error() -> Result<(), Error> {
    let run = |pass: Pass| pass.register().and_then(|()| Module::parse(SUM)?.run("builtin.module(bad)"));
    fails(run(Pass::new("bad", |_| panic!("at a loss"))), "at a loss");
    let pattern = |rewrite: fn(&mut gpuir::PassContext, OpId) -> _| {
        Pass::of_patterns("bad", [Pattern::new("arith.addi", rewrite)])
    };
    fails(
        run(pattern(|pass, op| Err(pass.get(op)?.error("is unwelcome")))),
        "<input>:4:8: error: 'arith.addi' op is unwelcome",
    );
    let invalid = pattern(|pass, op| {
        let sum = pass.get(op)?.result(0)?.id();
        pass.set_type(sum, &Type::F32)
    });
    fails(run(invalid), "error: ");
    let endless = pattern(|pass, op| {
        let copy = pass.copy(op, &[])?;
        let sum = pass.get(copy)?.result(0)?.id();
        pass.replace(op, &[sum])
    });
    fails(run(endless), "do not come to an end");
    Ok(())
}

#[test]
fn patterns_see_what_others_have_made() -> Result<(), Error> {
    // Far more steps than the driver makes sweeps.
    let unroll = Pattern::new("arith.muli", |pass, id| {
        let op = pass.get(id)?;
        let (x, Some(Literal::Int(factor @ 2..))) = (op.operand(0)?.id(), op.operand(1)?.constant()) else {
            return Ok(());
        };
        let fewer = pass.value(arith::constant(factor - 1).result(Type::I32))?;
        let rest = pass.value(arith::muli(x, fewer))?;
        let sum = pass.value(arith::addi(rest, x))?;
        pass.replace(id, &[sum])
    });
    Pass::of_patterns("unroll-products", [unroll]).register()?;
    let before = Module::parse(SUM.replace("constant 4", "constant 40"))?;
    let mut after = before.clone();
    after.run("builtin.module(unroll-products)")?;
    assert_eq!(
        after.walk().filter(|op| op.name().starts_with("arith.")).map(|op| op.name()).collect::<Vec<_>>(),
        ["arith.addi"; 40]
    );
    assert!(before.compare(&after, &Default::default())?.difference.is_none());
    let difference = before.compare(&Module::parse(SUM)?, &Default::default())?.difference.unwrap();
    assert!(difference.message().starts_with("the results of @f differ") && !difference.notes().is_empty());
    Ok(())
}

#[test]
fn reading_maps_no_stack() {
    let faults = || {
        let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        status.rsplit(") ").next().unwrap().split(' ').nth(7).unwrap().parse::<u64>().unwrap()
    };
    let (module, start) = (Module::parse(SUM).unwrap(), Instant::now());
    let (op, before) = (module.get(first(&module, "arith.addi")).unwrap(), faults());
    (0..5000).for_each(|_| assert_eq!(op.operand_types(), ["i32", "i32"]));
    assert!(faults() < before + 500, "{} page faults in {:?}", faults() - before, start.elapsed());
}
