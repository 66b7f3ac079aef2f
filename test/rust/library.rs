//! The public API, as a program outside the crate uses it.

use gpuir::{Compat, GpuTarget, Module, NvvmTarget, ObjectFormat, ParseOptions, RocdlTarget, Severity, TargetError};

const KERNEL: &str = include_str!("../../examples/scale.mlir");

fn options(change: impl FnOnce(&mut ParseOptions)) -> ParseOptions {
    let mut options = ParseOptions::default();
    change(&mut options);
    options
}

#[test]
fn walks_ops_in_the_order_of_the_text() {
    let module = Module::parse(KERNEL).unwrap();
    let names: Vec<_> = module.walk().map(|op| op.name()).take(4).collect();
    assert_eq!(names, ["builtin.module", "gpu.module", "llvm.func", "rocdl.workitem.id.x"]);

    let product = module.walk().find(|op| op.name() == "llvm.fmul").unwrap();
    assert_eq!((product.operand_types(), product.result_types()), (vec!["f32".into(); 2], vec!["f32".into()]));
    assert_eq!(product.position().map(|position| (position.line, position.column)), Some((8, 12)));
    let function = product.parent().unwrap();
    assert_eq!((function.symbol_name(), function.children().count()), (Some("scale"), 6));
    assert_eq!(function.attribute("function_type").as_deref(), Some("!llvm.func<void (ptr<1>, f32)>"));
}

#[test]
fn an_error_has_a_position_and_displays_as_in_mlir() {
    let error =
        Module::parse_with("func.func @f() -> i1 {\n  return\n}", &options(|o| o.name = "f.mlir".into())).unwrap_err();
    let [diagnostic] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((diagnostic.severity(), diagnostic.position().unwrap().line), (Severity::Error, 2));
    assert_eq!(diagnostic.message(), "'func.return' op has 0 operands, but enclosing function (@f) returns 1");
    assert_eq!(error.to_string(), format!("f.mlir:2:3: error: {}\n  return\n  ^", diagnostic.message()));
}

#[test]
fn an_invalid_module_prints_generically_and_runs_no_pass() {
    let mut module = Module::parse_with(r#""scf.for"() : () -> ()"#, &options(|o| o.verify = false)).unwrap();
    assert!(module.verify().is_err());
    assert_eq!(module.to_string(), "\"builtin.module\"() ({\n  \"scf.for\"() : () -> ()\n}) : () -> ()\n");
    assert!(module.run("builtin.module(cse)").unwrap_err().to_string().contains("'scf.for' op requires one region"));
}

#[test]
fn runs_a_pipeline_and_points_into_a_bad_one() {
    let mut module = Module::parse("func.func private @unused()").unwrap();
    let error = module.run("builtin.module(symbol-dcee)").unwrap_err();
    assert_eq!(error.diagnostics()[0].position().unwrap().column, 16);
    assert!(module.run("builtin.module(symbol-dce)").unwrap().is_empty());
    assert_eq!(module.to_string(), "module {\n}\n");
}

#[test]
fn sets_and_clears_targets() {
    let mut module = Module::parse(KERNEL).unwrap();
    let amd = GpuTarget::from(RocdlTarget::new("gfx90a").unwrap().with_abi("500").unwrap());
    let nvidia = GpuTarget::from(NvvmTarget::new("sm_90").unwrap());
    let mut kernels = module.gpu_module_mut("kernels").unwrap();
    kernels.set_targets([amd.clone()]).unwrap();
    assert!(kernels.get().has_target(&amd) && !kernels.get().has_target(&nvidia));
    assert!(module.to_string().contains(r#"gpu.module @kernels [#rocdl.target<chip = "gfx90a", abi = "500">] {"#));

    module.gpu_module_mut("kernels").unwrap().set_targets([]).unwrap();
    assert!(module.to_string().contains("gpu.module @kernels {"));
    assert!(module.gpu_module_mut("other").is_none());
}

#[test]
fn a_target_from_a_compatible_module_keeps_to_the_rules_of_another() {
    let lenient =
        Module::parse_with("gpu.module @m [#rocdl.target] {}", &options(|o| o.compat = Compat::Mlir22)).unwrap();
    let targets = lenient.gpu_modules().next().unwrap().targets();
    let mut strict = Module::parse(KERNEL).unwrap();
    assert_eq!(strict.gpu_module_mut("kernels").unwrap().set_targets(targets), Err(TargetError::AbiNeedsCompat));
}

#[test]
fn reads_objects() {
    let module =
        Module::parse(r#"gpu.binary @b [#gpu.object<#nvvm.target<chip = "sm_80">, assembly = "\00x">]"#).unwrap();
    let object = module.objects().next().unwrap();
    assert_eq!((object.binary_name(), object.format(), object.bytes()), ("b", ObjectFormat::Assembly, &b"\0x"[..]));
    assert_eq!(object.target().unwrap().chip(), "sm_80");
}

#[cfg(feature = "codegen")]
#[test]
fn compiles_a_code_object() {
    let mut module = Module::parse(KERNEL).unwrap();
    module.run("builtin.module(rocdl-attach-target{chip=gfx90a},gpu-module-to-binary)").unwrap();
    let object = module.objects().next().unwrap();
    assert!(object.bytes().starts_with(b"\x7fELF"));
    assert_eq!(object.kernel_names().collect::<Vec<_>>(), ["scale"]);
}

#[test]
fn deep_nesting_needs_no_stack_of_the_caller() {
    let depth = 2000;
    let text = format!("func.func @f(%c: i1) {{ {} {} return }}", "scf.if %c {".repeat(depth), "}".repeat(depth));
    let mut module = Module::parse(text).unwrap();
    module.run("builtin.module(convert-scf-to-cf)").unwrap();
    assert_eq!(module.walk().filter(|op| op.name() == "cf.cond_br").count(), depth);
}
