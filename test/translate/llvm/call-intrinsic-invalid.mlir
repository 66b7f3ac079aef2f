// REQUIRES: codegen
// RUN: gpuir-translate --mlir-to-llvmir --split-input-file --verify-diagnostics %s

llvm.func @unknown() {
  // expected-error @below {{could not find LLVM intrinsic: "llvm.nothing"}}
  // expected-error @below {{LLVM Translation failed}}
  llvm.call_intrinsic "llvm.nothing"() : () -> ()
  llvm.return
}

// -----

llvm.func @no_overload(%n: i32) {
  // expected-error @below {{call intrinsic signature i32 (i32) to overloaded intrinsic "llvm.sqrt" does not match}}
  // expected-error @below {{LLVM Translation failed}}
  %0 = llvm.call_intrinsic "llvm.sqrt"(%n) : (i32) -> i32
  llvm.return
}

// -----

llvm.func @wrong_operand(%n: i64) {
  // expected-error @below {{intrinsic call operand #0 has type i64 but "llvm.assume" expects i1}}
  // expected-error @below {{LLVM Translation failed}}
  llvm.call_intrinsic "llvm.assume"(%n) : (i64) -> ()
  llvm.return
}
