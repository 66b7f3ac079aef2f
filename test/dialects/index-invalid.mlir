// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = index.casts %a : i32 to i64
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{operand #0 must be integer or index, but got 'f32'}}
  %0 = index.castu %a : f32 to index
  return
}
