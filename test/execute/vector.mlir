// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

memref.global "private" constant @numbers : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

// Prints a vector of digits as one number.
func.func @print_digits(%digits: vector<4xi32>) {
  %places = arith.constant dense<[1000, 100, 10, 1]> : vector<4xi32>
  %scaled = arith.muli %digits, %places : vector<4xi32>
  %number = vector.reduction <add>, %scaled : vector<4xi32> into i32
  call @print_i32(%number) : (i32) -> ()
  return
}

func.func @rearrange(%v: vector<4xi32>) {
  %0 = vector.shuffle %v, %v [3, 0, 5, 6] : vector<4xi32>, vector<4xi32>
  call @print_digits(%0) : (vector<4xi32>) -> ()
  %square = vector.shape_cast %v : vector<4xi32> to vector<2x2xi32>
  %turned = vector.transpose %square, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %1 = vector.shape_cast %turned : vector<2x2xi32> to vector<4xi32>
  call @print_digits(%1) : (vector<4xi32>) -> ()
  %row = vector.extract %square[1] : vector<2xi32> from vector<2x2xi32>
  %rows = vector.broadcast %row : vector<2xi32> to vector<2x2xi32>
  %first = vector.extract %v[0] : i32 from vector<4xi32>
  %changed = vector.insert %first, %rows[1, 0] : i32 into vector<2x2xi32>
  %2 = vector.shape_cast %changed : vector<2x2xi32> to vector<4xi32>
  call @print_digits(%2) : (vector<4xi32>) -> ()
  return
}

func.func @square_corner(%m: vector<2x2xf32>) -> f32 {
  %zero = arith.constant dense<0.0> : vector<2x2xf32>
  %product = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %m, %m, %zero : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
  %corner = vector.extract %product[1, 0] : f32 from vector<2x2xf32>
  return %corner : f32
}

func.func @test() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>

  // CHECK: 4123
  // CHECK-NEXT: 1324
  // CHECK-NEXT: 3414
  call @rearrange(%v) : (vector<4xi32>) -> ()

  // What lies outside the memref is read as the padding.
  // CHECK-NEXT: 5699
  %numbers = memref.get_global @numbers : memref<2x3xi32>
  %0 = vector.transfer_read %numbers[%c1, %c1], %nine : memref<2x3xi32>, vector<4xi32>
  call @print_digits(%0) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 3969
  %tile = vector.transfer_read %numbers[%c0, %c2], %nine : memref<2x3xi32>, vector<2x2xi32>
  %1 = vector.shape_cast %tile : vector<2x2xi32> to vector<4xi32>
  call @print_digits(%1) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 4534
  %mask = vector.create_mask %c2 : vector<4xi1>
  %2 = vector.maskedload %numbers[%c1, %c0], %mask, %v : memref<2x3xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  call @print_digits(%2) : (vector<4xi32>) -> ()

  // CHECK-NEXT: 15
  %m = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : vector<2x2xf32>
  %3 = call @square_corner(%m) : (vector<2x2xf32>) -> f32
  call @print_f32(%3) : (f32) -> ()
  return
}
