// RUN: gpuir-opt %s --convert-math-to-rocdl=chipset=gfx90a | FileCheck %s
// RUN: gpuir-opt %s --convert-math-to-rocdl | FileCheck %s --check-prefix=NO-CHIP

// CHECK: llvm.func @__ocml_sin_f16(f16) -> f16
// CHECK-LABEL: func.func @scalars
func.func @scalars(%h: f16, %b: bf16, %x: f32, %d: f64, %n: i32) {
  // CHECK-NEXT: llvm.call @__ocml_sin_f16(
  %0 = math.sin %h : f16
  // CHECK-NEXT: llvm.fpext
  // CHECK-NEXT: llvm.call @__ocml_cos_f32(
  // CHECK-NEXT: llvm.fptrunc
  %1 = math.cos %b : bf16
  // CHECK-NEXT: math.exp
  %2 = math.exp %x : f32
  // CHECK-NEXT: llvm.call @__ocml_pown_f64(
  %3 = math.fpowi %d, %n : f64, i32
  // CHECK-NEXT: llvm.call @__ocml_fmod_f32(
  %4 = arith.remf %x, %x : f32
  // CHECK-NEXT: rocdl.fmed3
  // NO-CHIP: math.clampf
  %5 = math.clampf %x to [%x, %x] : f32
  return
}

// CHECK-LABEL: func.func @rows
// CHECK: llvm.extractvalue
// CHECK: llvm.extractelement
// CHECK: llvm.call @__ocml_erf_f32(
// CHECK: llvm.insertelement
// CHECK: llvm.insertvalue
func.func @rows(%v: vector<2x1xf32>) -> vector<2x1xf32> {
  %0 = math.erf %v : vector<2x1xf32>
  return %0 : vector<2x1xf32>
}
