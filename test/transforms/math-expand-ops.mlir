// The expansions give what the ops give, at special values too.
// RUN: gpuir-opt %s --math-expand-ops --verify-results --inputs=300 | FileCheck %s
// RUN: gpuir-opt %s --math-expand-ops=ops=fma,cosh | FileCheck %s --check-prefix=NAMED
// RUN: gpuir-opt %s --math-expand-ops --match-mlir-text | FileCheck %s --check-prefix=MLIR

// CHECK-LABEL: @sinh(
// CHECK-NOT: math.sinh{{ }}
// NAMED: math.sinh
// MLIR-LABEL: @sinh(
// MLIR: math.exp %arg0
// MLIR-NEXT: arith.negf %arg0
func.func @sinh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.sinh %x0 : f32
  %1 = math.sinh %x1 : vector<2xf64>
  %2 = math.sinh %x2 : f16
  %3 = math.sinh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @cosh(
// CHECK-NOT: math.cosh{{ }}
// NAMED-NOT: math.cosh
func.func @cosh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.cosh %x0 : f32
  %1 = math.cosh %x1 : vector<2xf64>
  %2 = math.cosh %x2 : f16
  %3 = math.cosh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @tanh(
// CHECK-NOT: math.tanh{{ }}
func.func @tanh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.tanh %x0 : f32
  %1 = math.tanh %x1 : vector<2xf64>
  %2 = math.tanh %x2 : f16
  %3 = math.tanh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @asinh(
// CHECK-NOT: math.asinh{{ }}
func.func @asinh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.asinh %x0 : f32
  %1 = math.asinh %x1 : vector<2xf64>
  %2 = math.asinh %x2 : f16
  %3 = math.asinh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @acosh(
// CHECK-NOT: math.acosh{{ }}
func.func @acosh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.acosh %x0 : f32
  %1 = math.acosh %x1 : vector<2xf64>
  %2 = math.acosh %x2 : f16
  %3 = math.acosh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @atanh(
// CHECK-NOT: math.atanh{{ }}
func.func @atanh(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.atanh %x0 : f32
  %1 = math.atanh %x1 : vector<2xf64>
  %2 = math.atanh %x2 : f16
  %3 = math.atanh %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @tan(
// CHECK-NOT: math.tan{{ }}
func.func @tan(%x0: f32) -> (f32) {
  %0 = math.tan %x0 : f32
  return %0 : f32
}

// CHECK-LABEL: @exp2(
// CHECK-NOT: math.exp2{{ }}
func.func @exp2(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.exp2 %x0 : f32
  %1 = math.exp2 %x1 : vector<2xf64>
  %2 = math.exp2 %x2 : f16
  %3 = math.exp2 %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @rsqrt(
// CHECK-NOT: math.rsqrt{{ }}
func.func @rsqrt(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.rsqrt %x0 : f32
  %1 = math.rsqrt %x1 : vector<2xf64>
  %2 = math.rsqrt %x2 : f16
  %3 = math.rsqrt %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @ceil(
// CHECK-NOT: math.ceil{{ }}
func.func @ceil(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.ceil %x0 : f32
  %1 = math.ceil %x1 : vector<2xf64>
  %2 = math.ceil %x2 : f16
  %3 = math.ceil %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @round(
// CHECK-NOT: math.round{{ }}
func.func @round(%x0: f32) -> (f32) {
  %0 = math.round %x0 : f32
  return %0 : f32
}

// CHECK-LABEL: @roundeven(
// CHECK-NOT: math.roundeven{{ }}
func.func @roundeven(%x0: f32, %x1: vector<2xf64>, %x2: f16, %x3: bf16) -> (f32, vector<2xf64>, f16, bf16) {
  %0 = math.roundeven %x0 : f32
  %1 = math.roundeven %x1 : vector<2xf64>
  %2 = math.roundeven %x2 : f16
  %3 = math.roundeven %x3 : bf16
  return %0, %1, %2, %3 : f32, vector<2xf64>, f16, bf16
}

// CHECK-LABEL: @just_below_half(
// CHECK: arith.constant 0.49999997 : f32
func.func @just_below_half(%c: i1) -> f32 {
  %a = arith.constant 0.49999997 : f32
  %b = arith.constant -0.5 : f32
  %x = arith.select %c, %a, %b : f32
  %r = math.round %x : f32
  return %r : f32
}

// CHECK-LABEL: @power(
// CHECK-NOT: math.powf
func.func @power(%x: f32, %y: f32) -> f32 {
  %r = math.powf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: @whole_power(
// CHECK-NOT: math.powf
func.func @whole_power(%x: f32, %n: i4) -> f32 {
  %y = arith.sitofp %n : i4 to f32
  %r = math.powf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: @root(
// CHECK-NOT: math.log
func.func @root(%x: f32) -> f32 {
  %y = arith.constant 0.5 : f32
  %r = math.powf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: @inverse_root(
// CHECK-NOT: math.log
func.func @inverse_root(%x: f32) -> f32 {
  %y = arith.constant -0.5 : f32
  %r = math.powf %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: @cube(
// CHECK-NOT: math.log
func.func @cube(%x: f32) -> f32 {
  %y = arith.constant 3.0 : f32
  %r = math.powf %x, %y : f32
  return %r : f32
}

// The reciprocal of +0 is +infinity.
// CHECK-LABEL: @negative_power(
// CHECK: arith.divf
// CHECK-NEXT: return
func.func @negative_power(%x: f32) -> f32 {
  %n = arith.constant -3 : i32
  %r = math.fpowi %x, %n : f32, i32
  return %r : f32
}

// CHECK-LABEL: @parity(
// CHECK: arith.trunci %arg1 : i32 to i1
func.func @parity(%x: f32, %n: i32) -> f32 {
  %r = math.fpowi %x, %n : f32, i32
  return %r : f32
}

// CHECK-LABEL: @zeros_i32(
// CHECK-NOT: math.ctlz
func.func @zeros_i32(%x: i32) -> i32 {
  %r = math.ctlz %x : i32
  return %r : i32
}

// CHECK-LABEL: @zeros_i7(
// CHECK-NOT: math.ctlz
func.func @zeros_i7(%x: i7) -> i7 {
  %r = math.ctlz %x : i7
  return %r : i7
}

// CHECK-LABEL: @zeros_i24(
// CHECK-NOT: math.ctlz
func.func @zeros_i24(%x: i24) -> i24 {
  %r = math.ctlz %x : i24
  return %r : i24
}

// CHECK-LABEL: @zeros_i1(
// CHECK-NOT: math.ctlz
func.func @zeros_i1(%x: i1) -> i1 {
  %r = math.ctlz %x : i1
  return %r : i1
}

// CHECK-LABEL: @clamp(
// CHECK-NEXT: arith.minnumf %arg0, %arg2
// CHECK-NEXT: arith.maxnumf %0, %arg1
func.func @clamp(%x: f32, %low: f32, %high: f32) -> f32 {
  %r = math.clampf %x to [%low, %high] : f32
  return %r : f32
}

// CHECK-LABEL: @fused(
// CHECK-NEXT: math.fma
// NAMED-LABEL: @fused(
// NAMED-NEXT: arith.mulf
// MLIR-LABEL: @fused(
// MLIR-NEXT: arith.mulf
func.func @fused(%x: f32, %y: f32) -> f32 {
  %r = math.fma %x, %x, %y : f32
  return %r : f32
}

// CHECK-LABEL: @loosely_fused(
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.addf
func.func @loosely_fused(%x: f32, %y: f32) -> f32 {
  %r = math.fma %x, %x, %y fastmath<reassoc> : f32
  return %r : f32
}
