// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

// Element (i, j) holds 10 * i + j.
memref.global "private" constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

// The descriptor of the result must outlive this frame.
func.func @forget_rank(%m: memref<?x4xi32>) -> memref<*xi32> attributes {no_inline} {
  %0 = memref.cast %m : memref<?x4xi32> to memref<*xi32>
  return %0 : memref<*xi32>
}

func.func @test() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %grid = memref.get_global @grid : memref<3x4xi32>
  %source = memref.cast %grid : memref<3x4xi32> to memref<?x4xi32>
  %m = memref.alloc(%c3) {alignment = 256} : memref<?x4xi32>
  memref.copy %source, %m : memref<?x4xi32> to memref<?x4xi32>

  // CHECK: 0
  %address = memref.extract_aligned_pointer_as_index %m : memref<?x4xi32> -> index
  %c256 = arith.constant 256 : index
  %misalignment = arith.remui %address, %c256 : index
  call @print_index(%misalignment) : (index) -> ()

  // CHECK-NEXT: 23
  %window = memref.subview %m[%c1, 1] [2, 2] [1, 2] : memref<?x4xi32> to memref<2x2xi32, strided<[4, 2], offset: ?>>
  %0 = memref.load %window[%c1, %c1] : memref<2x2xi32, strided<[4, 2], offset: ?>>
  call @print_i32(%0) : (i32) -> ()

  // CHECK-NEXT: 13
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<?x4xi32> to memref<4x?xi32, strided<[1, 4]>>
  %1 = memref.load %turned[%c3, %c1] : memref<4x?xi32, strided<[1, 4]>>
  call @print_i32(%1) : (i32) -> ()

  // CHECK-NEXT: 12
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x4xi32> into memref<?xi32>
  %pairs = memref.reinterpret_cast %flat to offset: [0], sizes: [6, 2], strides: [2, 1] : memref<?xi32> to memref<6x2xi32>
  %2 = memref.load %pairs[%c3, %c0] : memref<6x2xi32>
  call @print_i32(%2) : (i32) -> ()

  // CHECK-NEXT: 2
  // CHECK-NEXT: 4
  %unranked = call @forget_rank(%m) : (memref<?x4xi32>) -> memref<*xi32>
  %rank = memref.rank %unranked : memref<*xi32>
  %columns = memref.dim %unranked, %c1 : memref<*xi32>
  call @print_index(%rank) : (index) -> ()
  call @print_index(%columns) : (index) -> ()

  // As 2 x 6, element (1, 2) is the ninth.
  // CHECK-NEXT: 20
  %shape = memref.alloca(%c2) : memref<?xindex>
  %c6 = arith.constant 6 : index
  memref.store %c2, %shape[%c0] : memref<?xindex>
  memref.store %c6, %shape[%c1] : memref<?xindex>
  %reshaped = memref.reshape %m(%shape) : (memref<?x4xi32>, memref<?xindex>) -> memref<*xi32>
  %wide = memref.cast %reshaped : memref<*xi32> to memref<?x?xi32>
  %3 = memref.load %wide[%c1, %c2] : memref<?x?xi32>
  call @print_i32(%3) : (i32) -> ()

  // CHECK-NEXT: 22
  // CHECK-NEXT: 35
  %old = memref.atomic_rmw addi %1, %m[%c2, %c2] : (i32, memref<?x4xi32>) -> i32
  %new = memref.load %m[%c2, %c2] : memref<?x4xi32>
  call @print_i32(%old) : (i32) -> ()
  call @print_i32(%new) : (i32) -> ()
  memref.dealloc %m : memref<?x4xi32>

  // The view starts at the second float of the bytes.
  // CHECK-NEXT: 2.25
  %bytes = memref.alloca() {alignment = 4} : memref<8xi8>
  %c4 = arith.constant 4 : index
  %both = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xf32>
  %second = memref.view %bytes[%c4][] : memref<8xi8> to memref<1xf32>
  %x = arith.constant 1.5 : f32
  memref.store %x, %both[%c1] : memref<2xf32>
  %before = memref.generic_atomic_rmw %second[%c0] : memref<1xf32> {
  ^bb0(%current: f32):
    %square = arith.mulf %current, %current : f32
    memref.atomic_yield %square : f32
  }
  %after = memref.load %both[%c1] : memref<2xf32>
  call @print_f32(%after) : (f32) -> ()
  return
}
