// RUN: gpuir-opt %s --control-flow-sink --verify-results | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @sinks(
// CHECK-SAME: %[[ARG0:.*]]: i1, %[[ARG1:.*]]: i32, %[[ARG2:.*]]: memref<i32>) -> i32 {
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[ARG1]], %[[ARG1]] : i32
// CHECK-NEXT: %[[SUBI:.*]] = arith.subi %[[ARG1]], %[[MULI]] : i32
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[ARG2]][] : memref<i32>
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG2]][] : memref<i32>
// CHECK-NEXT: %[[IF:.*]] = scf.if %[[ARG0]] -> (i32) {
// CHECK-NEXT: %[[ADDI:.*]] = arith.addi %[[MULI]], %[[ARG1]] : i32
// CHECK-NEXT: %[[XORI:.*]] = arith.xori %[[ADDI]], %[[SUBI]] : i32
// CHECK-NEXT: scf.yield %[[XORI]] : i32
// CHECK-NEXT: } else {
// CHECK-NEXT: %[[XORI_1:.*]] = arith.xori %[[LOAD]], %[[SUBI]] : i32
// CHECK-NEXT: scf.yield %[[XORI_1]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %[[IF]] : i32
// CHECK-NEXT: }
// CHECK-NEXT: gpu.module @m {
func.func @sinks(%c: i1, %x: i32, %m: memref<i32>) -> i32 {
  %square = arith.muli %x, %x : i32
  %one_arm = arith.addi %square, %x : i32
  %both_arms = arith.subi %x, %square : i32
  %loaded = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %0 = scf.if %c -> i32 {
    %1 = arith.xori %one_arm, %both_arms : i32
    scf.yield %1 : i32
  } else {
    %1 = arith.xori %loaded, %both_arms : i32
    scf.yield %1 : i32
  }
  return %0 : i32
}

// In the arm, the other lanes would not take part.
gpu.module @m {
  // CHECK-LABEL: gpu.func @stays(
  // CHECK-SAME: %[[ARG0:.*]]: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  // CHECK-NEXT: %[[C3:.*]] = arith.constant 3 : index
  // CHECK-NEXT: %[[THREAD_ID_X:.*]] = gpu.thread_id  x
  // CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[THREAD_ID_X]] : index to i32
  // CHECK-NEXT: %[[SUBGROUP_BROADCAST:.*]] = gpu.subgroup_broadcast %[[INDEX_CAST]],  first_active_lane : i32
  // CHECK-NEXT: %[[CMPI:.*]] = arith.cmpi ugt, %[[THREAD_ID_X]], %[[C3]] : index
  // CHECK-NEXT: scf.if %[[CMPI]] {
  // CHECK-NEXT: memref.store %[[SUBGROUP_BROADCAST]], %[[ARG0]][%[[THREAD_ID_X]]] : memref<32xi32>
  // CHECK-NEXT: }
  // CHECK-NEXT: gpu.return
  // CHECK-NEXT: }
  // CHECK-NEXT: }
  // CHECK-NEXT: }
  gpu.func @stays(%m: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c3 = arith.constant 3 : index
    %thread = gpu.thread_id x
    %own = arith.index_cast %thread : index to i32
    %first = gpu.subgroup_broadcast %own, first_active_lane : i32
    %is_late = arith.cmpi ugt, %thread, %c3 : index
    scf.if %is_late {
      memref.store %first, %m[%thread] : memref<32xi32>
    }
    gpu.return
  }
}
