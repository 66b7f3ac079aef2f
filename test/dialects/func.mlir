// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK:      func.func private @declared(i32 {test.in}, f32) -> (i32 {test.out})
// CHECK-NEXT: func.func nested @returns_function() -> ((i32, f32) -> i32)
// CHECK-NEXT: func.func @calls(%arg0: i32 {test.in = 1 : i8}, %arg1: f32) -> (i32, i32) attributes {no_inline, test.note} {
// CHECK-NEXT: %0 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> i32
// CHECK-NEXT: %f = constant @declared : (i32, f32) -> i32
// CHECK-NEXT: %1 = call_indirect %f(%arg0, %arg1) : (i32, f32) -> i32
// CHECK-NEXT: return %0, %1 : i32, i32
// CHECK-NEXT: }
func.func private @declared(i32 {test.in}, f32) -> (i32 {test.out})
func.func nested @returns_function() -> ((i32, f32) -> i32)
func.func @calls(%n: i32 {test.in = 1 : i8}, %x: f32) -> (i32, i32) attributes {no_inline, test.note} {
  %direct = call @declared(%n, %x) {no_inline} : (i32, f32) -> i32
  %function = constant @declared : (i32, f32) -> i32
  %indirect = call_indirect %function(%n, %x) : (i32, f32) -> i32
  return %direct, %indirect : i32, i32
}
