// RUN: gpuir-opt %s --math-uplift-to-fma --verify-results | FileCheck %s

// CHECK-LABEL: @both_allow_it(
// CHECK-NEXT: math.fma %arg0, %arg1, %arg2 fastmath<nnan,contract> : f32
// CHECK-NEXT: return
func.func @both_allow_it(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = arith.mulf %a, %b fastmath<fast> : f32
  %1 = arith.addf %c, %0 fastmath<nnan,contract> : f32
  return %1 : f32
}

// CHECK-LABEL: @strict_product(
// CHECK-NOT: math.fma
func.func @strict_product(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = arith.mulf %a, %b : f32
  %1 = arith.addf %0, %c fastmath<contract> : f32
  return %1 : f32
}
