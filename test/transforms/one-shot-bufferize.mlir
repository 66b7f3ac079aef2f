// RUN: gpuir-opt %s --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --verify-results | FileCheck %s
// RUN: gpuir-opt %s --one-shot-bufferize --verify-results | FileCheck %s --check-prefix=INSIDE
// RUN: gpuir-opt %s --one-shot-bufferize='bufferize-function-boundaries copy-before-write' --verify-results | FileCheck %s --check-prefix=ALWAYS
// RUN: gpuir-opt %s --one-shot-bufferize='bufferize-function-boundaries test-analysis-only' | FileCheck %s --check-prefix=NOTES
!row = tensor<4xi32>

// CHECK-LABEL: @in_place(
// CHECK-NEXT: memref.store %arg2, %arg0[%arg1]
// CHECK-NEXT: return %arg0
// INSIDE-LABEL: @in_place(%arg0: tensor<4xi32>
// INSIDE-NEXT: bufferization.to_buffer %arg0
// INSIDE: memref.copy
// INSIDE: bufferization.to_tensor
// ALWAYS-LABEL: @in_place(
// ALWAYS-NEXT: memref.alloc
// NOTES-LABEL: @in_place(
// NOTES-NEXT: __inplace_operands_attr__ = ["none", "true", "none"]
func.func @in_place(%t: !row, %i: index, %x: i32) -> !row {
  %0 = tensor.insert %x into %t[%i] : !row
  return %0 : !row
}

// CHECK-LABEL: @read_later(
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc
// CHECK-NEXT: memref.copy %arg0, %[[COPY]]
// CHECK-NEXT: memref.store %arg2, %[[COPY]]
// CHECK-NEXT: memref.load %arg0
// NOTES-LABEL: @read_later(
// NOTES-NEXT: __inplace_operands_attr__ = ["none", "false", "none"]
func.func @read_later(%t: !row, %i: index, %x: i32) -> (!row, i32) {
  %0 = tensor.insert %x into %t[%i] : !row
  %1 = tensor.extract %t[%i] : !row
  return %0, %1 : !row, i32
}

// The callee writes its argument, and a constant may not be written.
// CHECK-LABEL: @through_call(
// CHECK-NEXT: memref.get_global
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc
// CHECK-NEXT: memref.copy
// CHECK-NEXT: call @in_place(%[[COPY]],
func.func @through_call(%i: index, %x: i32) -> !row {
  %t = arith.constant dense<[1, 2, 3, 4]> : !row
  %0 = call @in_place(%t, %i, %x) : (!row, index, i32) -> !row
  return %0 : !row
}

// CHECK-LABEL: @tiles(
// CHECK-NOT: memref.alloc
// CHECK: memref.subview
// CHECK-NEXT: linalg.add
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @tiles(%t: !row) -> !row {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %c0 to %c4 step %c2 iter_args(%all = %t) -> !row {
    %tile = tensor.extract_slice %all[%i] [2] [1] : !row to tensor<2xi32>
    %twice = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile : tensor<2xi32>) -> tensor<2xi32>
    %next = tensor.insert_slice %twice into %all[%i] [2] [1] : tensor<2xi32> into !row
    scf.yield %next : !row
  }
  return %0 : !row
}

// Each trip must see the argument as it was.
// CHECK-LABEL: @every_trip(
// CHECK: scf.for
// CHECK: memref.copy %arg0
func.func @every_trip(%t: !row) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %zero) -> i32 {
    %changed = tensor.insert %sum into %t[%i] : !row
    %first = tensor.extract %changed[%c0] : !row
    %last = tensor.extract %changed[%c3] : !row
    %both = arith.addi %first, %last : i32
    scf.yield %both : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @open_sizes(
// CHECK: memref.alloc(%{{.*}}, %{{.*}}) {{.*}} : memref<?x?xi32>
// CHECK-COUNT-2: memref.copy
// CHECK: memref.alloc(%{{.*}}, %{{.*}}) {{.*}} : memref<?x?xi32>
// CHECK-NEXT: linalg.map
// CHECK: memref.copy
func.func @open_sizes(%t: tensor<?x?xi32>, %x: i32) -> tensor<?x?xi32> {
  %0 = tensor.concat dim(0) %t, %t : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %1 = tensor.pad %0 low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : i32
  } : tensor<?x?xi32> to tensor<?x?xi32>
  return %1 : tensor<?x?xi32>
}
