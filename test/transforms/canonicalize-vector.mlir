// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @extract_through_transpose_and_insert
// CHECK-NEXT: %0 = vector.extract %arg1[2] : i8 from vector<5xi8>
// CHECK-NEXT: return %0
func.func @extract_through_transpose_and_insert(%m: vector<3x5xi8>, %row: vector<5xi8>) -> i8 {
  %two = arith.constant 2 : index
  %0 = vector.insert %row, %m[1] : vector<5xi8> into vector<3x5xi8>
  %1 = vector.transpose %0, [1, 0] : vector<3x5xi8> to vector<5x3xi8>
  %2 = vector.extract %1[%two, 1] : i8 from vector<5x3xi8>
  return %2 : i8
}

// CHECK-LABEL: @constants
// CHECK-NEXT: arith.constant dense<[3, 9, 8]> : vector<3xi8>
// CHECK-NEXT: return
func.func @constants() -> vector<3xi8> {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %part = arith.constant dense<[9, 8]> : vector<2xi8>
  %0 = vector.insert_strided_slice %part, %m {offsets = [1, 0], strides = [1]} : vector<2xi8> into vector<2x3xi8>
  %1 = vector.shape_cast %0 : vector<2x3xi8> to vector<6xi8>
  %2 = vector.extract_strided_slice %1 {offsets = [2], sizes = [3], strides = [1]} : vector<6xi8> to vector<3xi8>
  return %2 : vector<3xi8>
}

// CHECK-LABEL: @inserts_of_every_element
// CHECK-NEXT: vector.from_elements %arg2, %arg1 : vector<2xf16>
func.func @inserts_of_every_element(%v: vector<2xf16>, %a: f16, %b: f16) -> vector<2xf16> {
  %0 = vector.insert %a, %v[1] : f16 into vector<2xf16>
  %1 = vector.insert %b, %0[0] : f16 into vector<2xf16>
  return %1 : vector<2xf16>
}

// CHECK-LABEL: @masks
// CHECK-NEXT: vector.constant_mask [1, 3] : vector<2x3xi1>
func.func @masks() -> vector<2x3xi1> {
  %two = arith.constant 2 : index
  %many = arith.constant 70 : index
  %0 = vector.create_mask %many, %two : vector<3x5xi1>
  %1 = vector.transpose %0, [1, 0] : vector<3x5xi1> to vector<5x3xi1>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<5x3xi1> to vector<2x3xi1>
  return %2 : vector<2x3xi1>
}

// CHECK-LABEL: @memory
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = vector.load %arg0[%c1] : memref<4xf32>, vector<3xf32>
// CHECK-NEXT: vector.transfer_write %0, %arg0[%c1] {in_bounds = [true]}
// CHECK-NEXT: return
func.func @memory(%buffer: memref<4xf32>, %other: vector<3xf32>) {
  %one = arith.constant 1 : index
  %all = vector.constant_mask [3] : vector<3xi1>
  %none = vector.constant_mask [0] : vector<3xi1>
  %lanes = vector.step : vector<3xindex>
  %0 = vector.gather %buffer[%one][%lanes], %all, %other
      : memref<4xf32>, vector<3xindex>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.mask %all { vector.transfer_write %0, %buffer[%one] : vector<3xf32>, memref<4xf32> } : vector<3xi1>
  vector.compressstore %buffer[%one], %none, %0 : memref<4xf32>, vector<3xi1>, vector<3xf32>
  return
}

// The rest are rewrites that MLIR 22 makes although they change the result.

// CHECK-LABEL: @cast_that_regroups_repeats
// CHECK: vector.shape_cast
func.func @cast_that_regroups_repeats(%v: vector<2x1xi8>) -> vector<2x6xi8> {
  %0 = vector.broadcast %v : vector<2x1xi8> to vector<2x2x3xi8>
  %1 = vector.shape_cast %0 : vector<2x2x3xi8> to vector<2x6xi8>
  return %1 : vector<2x6xi8>
}

// CHECK-LABEL: @slice_that_reaches_into_a_later_insert
// CHECK: vector.extract_strided_slice %1
func.func @slice_that_reaches_into_a_later_insert(%v: vector<7xi8>, %a: vector<5xi8>, %b: vector<2xi8>) -> vector<3xi8> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<5xi8> into vector<7xi8>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [2], strides = [1]} : vector<2xi8> into vector<7xi8>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [3], strides = [1]} : vector<7xi8> to vector<3xi8>
  return %2 : vector<3xi8>
}

// CHECK-LABEL: @masked_copy
// CHECK: vector.transfer_write
func.func @masked_copy(%from: tensor<3xi8>, %to: tensor<3xi8>, %mask: vector<3xi1>, %pad: i8) -> tensor<3xi8> {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_read %from[%zero], %pad : tensor<3xi8>, vector<3xi8>
  %1 = vector.transfer_write %0, %to[%zero], %mask : vector<3xi8>, tensor<3xi8>
  return %1 : tensor<3xi8>
}
