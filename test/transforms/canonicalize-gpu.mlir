// RUN: gpuir-opt %s --canonicalize | FileCheck %s

func.func @waits(%t: !gpu.async.token, %u: !gpu.async.token) {
  %ready = gpu.wait async
  %same = gpu.wait async [%t]
  %unused = gpu.wait async [%t, %u]
  gpu.wait [%ready, %same, %u]
  gpu.wait [%ready]
  return
}

func.func @memory(%n: index, %m: index, %src: memref<4x?x?xf32>, %dst: memref<2xf32>, %v: f32, %t: !gpu.async.token) -> index {
  %unread = gpu.alloc (%n, %m) : memref<4x?x?xf32>
  %copied = gpu.memcpy async [%t] %unread, %src : memref<4x?x?xf32>, memref<4x?x?xf32>
  gpu.dealloc [%copied] %unread : memref<4x?x?xf32>
  %two = arith.constant 2 : index
  %size = memref.dim %unread, %two : memref<4x?x?xf32>
  %cast = memref.cast %dst : memref<2xf32> to memref<?xf32>
  gpu.memset %cast, %v : memref<?xf32>, f32
  return %size : index
}

func.func @kernel(%n: index, %x: i32) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %one, %c = %one) threads(%tx, %ty, %tz) in (%d = %one, %e = %n, %f = %one) {
    gpu.barrier
    gpu.barrier
    %sum = gpu.all_reduce add %x {} : (i32) -> i32
    %own = gpu.subgroup_reduce add %sum cluster(size = 1) : (i32) -> i32
    %first = gpu.subgroup_broadcast %own, first_active_lane : i32
    %again = gpu.subgroup_broadcast %first, specific_lane %x : i32
    gpu.printf "", %bx, %by, %tx, %ty, %again : index, index, index, index, i32
    gpu.terminator
  }
  return
}

// CHECK: module {
// CHECK: func.func @waits(%arg0: !gpu.async.token, %arg1: !gpu.async.token) {
// CHECK: gpu.wait [%arg0, %arg1]
// CHECK: return
// CHECK: }
// CHECK: func.func @memory(%arg0: index, %arg1: index, %arg2: memref<4x?x?xf32>, %arg3: memref<2xf32>, %arg4: f32, %arg5: !gpu.async.token) -> index {
// CHECK: %memref = gpu.alloc (%arg0, %arg1) : memref<4x?x?xf32>
// CHECK: gpu.dealloc [%arg5] %memref : memref<4x?x?xf32>
// CHECK: gpu.memset %arg3, %arg4 : memref<2xf32>, f32
// CHECK: return %arg1 : index
// CHECK: }
// CHECK: func.func @kernel(%arg0: index, %arg1: i32) {
// CHECK: %c0 = arith.constant 0 : index
// CHECK: %c1 = arith.constant 1 : index
// CHECK: gpu.launch blocks(%arg2, %arg3, %arg4) in (%arg8 = %arg0, %arg9 = %c1, %arg10 = %c1) threads(%arg5, %arg6, %arg7) in (%arg11 = %c1, %arg12 = %arg0, %arg13 = %c1) {
// CHECK: gpu.barrier
// CHECK: %0 = gpu.all_reduce add %arg1 uniform {
// CHECK: } : (i32) -> i32
// CHECK: %1 = gpu.subgroup_broadcast %0, first_active_lane : i32
// CHECK: gpu.printf "", %arg2, %c0, %c0, %arg6, %1 : index, index, index, index, i32
// CHECK: gpu.terminator
// CHECK: }
// CHECK: return
// CHECK: }
// CHECK: }
