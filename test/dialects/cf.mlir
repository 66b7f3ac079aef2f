// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK:      func.func @branches(%arg0: i1, %arg1: i8, %arg2: f32) {
// CHECK-NEXT: cf.assert %arg0, "must hold"
// CHECK-NEXT: cf.cond_br %arg0 weights([3, 1]), ^bb1, ^bb4(%arg2 : f32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg1 : i8, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 255: ^bb4(%arg2 : f32),
// CHECK-NEXT: 2: ^bb2
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.switch %arg1 : i8, [
// CHECK-NEXT: default: ^bb3]
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: cf.br ^bb4(%arg2 : f32)
// CHECK-NEXT: ^bb4(%0: f32):
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @branches(%c: i1, %n: i8, %x: f32) {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([3, 1]), ^choose, ^last(%x : f32)
^choose:
  cf.switch %n : i8, [default: ^only, -1: ^last(%x : f32), 2: ^only]
^only:
  cf.switch %n : i8, [default: ^jump]
^jump:
  cf.br ^last(%x : f32)
^last(%y: f32):
  return
}
