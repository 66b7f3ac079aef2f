// RUN: gpuir-opt %s --gpu-offload-linalg --split-input-file --verify-diagnostics | FileCheck %s
// RUN: sed '/^\/\/ -----/q' %s | gpuir-opt --gpu-offload-linalg --verify-results -o /dev/null

#id = affine_map<(i) -> (i)>
!row = memref<4xi32>

// What one kernel makes for the next stays on the device, and what is overwritten is not sent.
// CHECK-LABEL: @chain(
// CHECK-COUNT-1: gpu.memcpy %{{.*}}, %arg0
// CHECK-NOT: gpu.memcpy
// CHECK: gpu.launch
// CHECK-NOT: gpu.memcpy
// CHECK: gpu.launch
// CHECK-COUNT-1: gpu.memcpy %arg0
// CHECK-NOT: gpu.memcpy
// CHECK: return
func.func @chain(%x: !row) {
  %square = memref.alloc() : !row
  linalg.mul ins(%x, %x : !row, !row) outs(%square : !row)
  linalg.add ins(%square, %x : !row, !row) outs(%x : !row)
  memref.dealloc %square : !row
  return
}

// The host reads and writes between kernels.
func.func @interrupted(%x: !row, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  linalg.add ins(%x, %x : !row, !row) outs(%x : !row)
  %seen = memref.load %x[%c1] : !row
  linalg.add ins(%x, %x : !row, !row) outs(%x : !row)
  memref.store %y, %x[%c1] : !row
  linalg.mul ins(%x, %x : !row, !row) outs(%x : !row)
  return %seen : i32
}

// Arguments may be one buffer.
func.func private @twice(%a: !row, %b: !row, %c: !row) {
  linalg.add ins(%a, %b : !row, !row) outs(%c : !row)
  linalg.mul ins(%a, %a : !row, !row) outs(%b : !row)
  return
}

func.func @overlapping(%x: !row, %y: !row) {
  call @twice(%x, %y, %x) : (!row, !row, !row) -> ()
  return
}

// Only the columns travel, and two results in one buffer do not overwrite each other.
!column = memref<4xi32, strided<[3], offset: ?>>
func.func @columns(%m: memref<4x3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %last = memref.subview %m[0, %c2] [4, 1] [1, 1] : memref<4x3xi32> to !column
  scf.for %j = %c0 to %c2 step %c1 {
    %column = memref.subview %m[0, %j] [4, 1] [1, 1] : memref<4x3xi32> to !column
    linalg.add ins(%column, %last : !column, !column) outs(%column : !column)
  }
  %first = memref.subview %m[0, %c0] [4, 1] [1, 1] : memref<4x3xi32> to !column
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} outs(%first, %last : !column, !column) {
  ^bb0(%a: i32, %b: i32):
    linalg.yield %b, %a : i32, i32
  }
  return
}

// A body may look things up. A reduction of no trips leaves its result as it is.
// CHECK-LABEL: @lookup(
// CHECK: gpu.launch
// CHECK: scf.for {{.*}} iter_args
func.func @lookup(%m: memref<4x?xi32>, %table: !row, %sums: !row) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]} ins(%m : memref<4x?xi32>) outs(%sums : !row) {
  ^bb0(%x: i32, %sum: i32):
    %i = linalg.index 0 : index
    %weight = memref.load %table[%i] : !row
    %term = arith.muli %x, %weight : i32
    %next = arith.addi %sum, %term : i32
    linalg.yield %next : i32
  }
  return
}

// A single result, and a body with an effect, are left to the host. So is an op that is in a kernel already.
// CHECK-LABEL: @left(
// CHECK-NEXT: linalg.dot
// CHECK-NEXT: linalg.map
func.func @left(%x: !row, %total: memref<i32>) {
  linalg.dot ins(%x, %x : !row, !row) outs(%total : memref<i32>)
  linalg.map ins(%x : !row) outs(%x : !row) (%value: i32, %old: i32) {
    vector.print %value : i32
    linalg.yield %value : i32
  }
  return
}

// -----

// CHECK-LABEL: @in_kernel(
// CHECK-NEXT: linalg.fill
func.func private @in_kernel(%x: memref<4xi32>, %value: i32) {
  linalg.fill ins(%value : i32) outs(%x : memref<4xi32>)
  return
}

// CHECK-LABEL: @on_device(
// CHECK-NOT: gpu.memcpy
// CHECK-COUNT-2: gpu.launch
// CHECK-NOT: gpu.memcpy
func.func @on_device(%value: i32) {
  %c1 = arith.constant 1 : index
  %x = gpu.alloc () : memref<4xi32>
  %total = gpu.alloc () : memref<i32>
  gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1) threads(%g, %h, %i) in (%j = %c1, %k = %c1, %l = %c1) {
    func.call @in_kernel(%x, %value) : (memref<4xi32>, i32) -> ()
    gpu.terminator
  }
  linalg.dot ins(%x, %x : memref<4xi32>, memref<4xi32>) outs(%total : memref<i32>)
  return
}

// -----

func.func @needs_both() {
  %x = gpu.alloc () : memref<4xi32>
  // expected-error @below {{uses memory that only the device can reach, but cannot become a kernel}}
  linalg.map outs(%x : memref<4xi32>) (%old: i32) {
    vector.print %old : i32
    linalg.yield %old : i32
  }
  return
}
