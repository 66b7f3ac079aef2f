// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{invalid kind of attribute specified}}
  %0 = ub.poison <#arith.overflow<nsw>> : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  ub.unreachable
  return
}
