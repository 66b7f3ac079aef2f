// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK-LABEL: func.func @functions(
// CHECK-NEXT: %0 = math.atanh %arg0 fastmath<afn> : f32
// CHECK-NEXT: %1 = math.clampf %arg0 to [%0, %arg0] : f32
// CHECK-NEXT: %sin, %cos = math.sincos %arg1 : vector<2xf16>
// CHECK-NEXT: %2 = math.fpowi %arg0, %arg2 : f32, i32
// CHECK-NEXT: %3 = math.isnan %arg1 : vector<2xf16>
// CHECK-NEXT: %4 = math.ctpop %arg2 : i32
// CHECK-NEXT: return
func.func @functions(%x: f32, %v: vector<2xf16>, %n: i32) {
  %0 = math.atanh %x fastmath<afn> : f32
  %1 = math.clampf %x to [%0, %x] : f32
  %2:2 = math.sincos %v : vector<2xf16>
  %3 = math.fpowi %x, %n : f32, i32
  %4 = math.isnan %v : vector<2xf16>
  %5 = math.ctpop %n : i32
  return
}
