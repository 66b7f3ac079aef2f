// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{integer return type must be signless}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = arith.addf %a, %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i16' are cast incompatible}}
  %0 = arith.extsi %a : i32 to i16
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @below {{operand type 'f16' and result type 'i32' are cast incompatible}}
  %0 = arith.bitcast %a : f16 to i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%m: vector<2xi1>, %v: vector<3xf32>) {
  // expected-error @below {{failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %m, %v, %v : vector<2xi1>, vector<3xf32>
  return
}
