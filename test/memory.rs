//! A module takes what it interned with it.

use gpuir::{Module, ParseOptions};

fn resident_bytes() -> usize {
    let pages = std::fs::read_to_string("/proc/self/statm").unwrap();
    pages.split(' ').nth(1).unwrap().parse::<usize>().unwrap() * 4096
}

fn use_module(number: usize) {
    let filler = format!("{number} ").repeat(2000);
    let text = format!(
        r#"func.func @f{number}(%x: vector<{number}xf32>) -> i64 attributes {{note = "{filler}"}} {{
             "other.op{number}"() {{map = affine_map<(d0) -> (d0 + {number})>}} : () -> ()
             %0 = arith.constant {number} : i64 loc("{filler}":1:1)
             %1 = arith.muli %0, %0 : i64
             return %1 : i64
           }}"#
    );
    let mut options = ParseOptions::default();
    options.allow_unregistered_dialects = true;
    let mut module = Module::parse_with(text, &options).unwrap();
    module.run("builtin.module(canonicalize)").unwrap();
    let printed = module.to_string();
    assert!(
        printed.contains(&format!("constant {} :", number * number))
            && printed.contains(&format!("other.op{number}\""))
    );
}

#[test]
fn dropped_modules_leave_nothing() {
    // Threads that want the same values at about the same time meet those that are being freed.
    let round = |numbers: std::ops::Range<usize>| {
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| numbers.clone().for_each(use_module))));
    };
    round(1..100);
    let early = resident_bytes();
    round(100..2000);
    // Keeping the strings alone would take 17 MB.
    assert!(resident_bytes() < early + (3 << 20), "grew from {early} to {}", resident_bytes());
}
