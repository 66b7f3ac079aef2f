// RUN: gpuir-opt %s --convert-math-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @functions(
// CHECK-NEXT: %0 = llvm.mlir.constant(1.000000e+00 : f32) : f32
// CHECK-NEXT: %1 = llvm.fadd %0, %arg0 {fastmathFlags = #llvm.fastmath<afn>} : f32
// CHECK-NEXT: %2 = llvm.intr.log(%1) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
// CHECK-NEXT: %3 = llvm.intr.sincos(%arg0) : (f32) -> !llvm.struct<(f32, f32)>
// CHECK-NEXT: %4 = llvm.extractvalue %3[0] : !llvm.struct<(f32, f32)>
// CHECK-NEXT: %5 = llvm.extractvalue %3[1] : !llvm.struct<(f32, f32)>
// CHECK-NEXT: %6 = "llvm.intr.is.fpclass"(%arg0) <{bit = 504 : i32}> : (f32) -> i1
// CHECK-NEXT: %7 = "llvm.intr.ctlz"(%arg1) <{is_zero_poison = false}> : (i32) -> i32
// CHECK-NEXT: %8 = math.erf %arg0 : f32
// CHECK-NEXT: return %2, %5, %6, %7, %8 : f32, f32, i1, i32, f32
func.func @functions(%x: f32, %n: i32) -> (f32, f32, i1, i32, f32) {
  %0 = math.log1p %x fastmath<afn> : f32
  %1:2 = math.sincos %x : f32
  %2 = math.isfinite %x : f32
  %3 = math.ctlz %n : i32
  %stays = math.erf %x : f32
  return %0, %1#1, %2, %3, %stays : f32, f32, i1, i32, f32
}
