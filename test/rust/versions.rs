//! The editor's quick fixes for IR from other versions of MLIR.

use serde_json::json;

use crate::client::Client;

/// What another version writes, and what the fix makes of it.
const FIXES: &[(&str, &str)] = &[
    ("%0 = vector.splat %f : vector<2x[4]xf32>", "%0 = vector.broadcast %f : f32 to vector<2x[4]xf32>"),
    (r#"%0 = "vector.splat"(%f) : (f32) -> vector<4xf32>"#, r#"%0 = "vector.broadcast"(%f) : (f32) -> vector<4xf32>"#),
    (
        "%0 = vector.extractelement %v[%n : index] : vector<4xf32>",
        "%0 = vector.extract %v[%n] : f32 from vector<4xf32>",
    ),
    (
        "%0 = vector.insertelement %f, %v[%n : index] : vector<4xf32>",
        "%0 = vector.insert %f, %v[%n] : f32 into vector<4xf32>",
    ),
    ("%0 = arith.maxf %f, %f : f32", "%0 = arith.maximumf %f, %f : f32"),
    ("rocdl.waitcnt 0", "rocdl.s.waitcnt 0"),
    ("rocdl.s.barrier.wait -1", "rocdl.s.barrier.wait id = -1"),
    (
        r#""rocdl.s.wait.dscnt"() <{id = 0 : i16}> : () -> ()"#,
        r#""rocdl.s.wait.dscnt"() <{count = 0 : i16}> : () -> ()"#,
    ),
    ("nvvm.mbarrier.init.shared %s, %i : !llvm.ptr<3>, i32", "nvvm.mbarrier.init %s, %i : !llvm.ptr<3>, i32"),
    ("%0 = nvvm.vote.ballot.sync %i, %b : i32", "%0 = nvvm.vote.sync ballot %i, %b -> i32"),
    ("nvvm.griddepcontrol.wait", "nvvm.griddepcontrol wait"),
    ("nvvm.griddepcontrol.launch.dependents", "nvvm.griddepcontrol launch_dependents"),
    ("nvvm.prefetch.tensormap %p : !llvm.ptr", "nvvm.prefetch tensormap, %p : !llvm.ptr"),
    (
        "nvvm.tcgen05.relinquish_alloc_permit {group = #nvvm.tcgen05_group<cta_2>}",
        "nvvm.tcgen05.relinquish_alloc_permit {group = #nvvm.cta_group<cta_2>}",
    ),
    ("llvm.intr.lifetime.start 4, %p : !llvm.ptr", "llvm.intr.lifetime.start %p : !llvm.ptr"),
    ("%0 = llvm.mlir.poison : !llvm.vec<4 x ptr<1>>", "%0 = llvm.mlir.poison : vector<4x!llvm.ptr<1>>"),
    ("%0 = llvm.mlir.poison : !llvm.vec<? x 4 x ptr>", "%0 = llvm.mlir.poison : vector<[4]x!llvm.ptr>"),
    (
        "%0 = amdgpu.mfma %f * %f + %v {blocks = 16 : i32, k = 1 : i32, m = 4 : i32, n = 4 : i32} \
         blgp = none : f32, f32, vector<4xf32>",
        "%0 = amdgpu.mfma 4x4x1 %f * %f + %v {blocks = 16 : i32} blgp = none : f32, f32, vector<4xf32>",
    ),
    (
        "%0 = amdgpu.wmma %h * %h + %v : vector<16xf16>, vector<16xf16>, vector<4xf32>",
        "%0 = amdgpu.wmma 16x16x16 %h * %h + %v : vector<16xf16>, vector<16xf16>, vector<4xf32>",
    ),
    ("gpu.barrier memfence [#gpu.address_space<workgroup>]", "gpu.barrier"),
    ("gpu.barrier scope <workgroup>", "gpu.barrier"),
    ("%0 = arith.extui %i nneg : i32 to i64", "%0 = arith.extui %i : i32 to i64"),
    ("%0 = arith.addf %f, %f to_nearest_even : f32", "%0 = arith.addf %f, %f : f32"),
];

fn function(op: &str) -> String {
    let arguments =
        "%b: i1, %i: i32, %n: index, %f: f32, %v: vector<4xf32>, %h: vector<16xf16>, %p: !llvm.ptr, %s: !llvm.ptr<3>";
    format!("func.func @f({arguments}) {{\n  {op}\n  return\n}}\n")
}

#[test]
fn each_fix_gives_valid_ir() {
    let mut client = Client::start(json!({}));
    for (old, new) in FIXES {
        let problems = client.open(&function(old));
        assert!(!problems.is_empty(), "{old}");
        let actions =
            client.ask("codeAction", "", json!({"range": problems[0]["range"], "context": {"diagnostics": []}}));
        assert_eq!(client.edited(&actions[0]["edit"]), function(new));
        assert_eq!(client.problems(&function(new)), []);
    }
}

#[test]
fn no_fix_changes_the_meaning() {
    let mut client = Client::start(json!({}));
    for old in ["gpu.barrier scope <subgroup>", "%0 = arith.addf %f, %f upward : f32"] {
        let range = client.open(&function(old))[0]["range"].clone();
        let actions = client.ask("codeAction", "", json!({"range": range, "context": {"diagnostics": []}}));
        assert_eq!(actions[0]["title"], "Add an expected-error comment");
    }
}

#[test]
fn bytecode_in_the_editor_is_called_that() {
    let problems = Client::start(json!({})).open("ML\u{FFFD}R\rMLIR22\0\u{1}");
    assert!(problems.len() == 1 && problems[0]["message"].as_str().unwrap().contains("MLIR bytecode"), "{problems:?}");
}
