// RUN: gpuir-opt %s --lower-vector-mask --verify-results | FileCheck %s
// RUN: gpuir-opt %s --lower-vector-masks-and-reductions --verify-results | FileCheck %s --check-prefix=ALL --implicit-check-not=vector.mask

// CHECK-LABEL: @copy(
// CHECK: %0 = vector.transfer_read %arg0[%c0], %cst, %arg2
// CHECK-NEXT: vector.transfer_write %0, %arg1[%c0], %arg2
func.func @copy(%from: memref<8xf32>, %to: memref<8xf32>, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.0 : f32
  %0 = vector.mask %mask { vector.transfer_read %from[%c0], %pad : memref<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask { vector.transfer_write %0, %to[%c0] : vector<4xf32>, memref<8xf32> } : vector<4xi1>
  return
}

// The op's own mask and pass_thru still count.
// CHECK-LABEL: @two_masks(
// CHECK: %0 = arith.andi %arg1, %arg2
// CHECK-NEXT: vector.gather %arg0[%c0] [%cst], %0, %arg3
func.func @two_masks(%from: memref<8xf32>, %outer: vector<2xi1>, %own: vector<2xi1>, %others: vector<2xf32>) -> vector<2xf32> {
  %c0 = arith.constant 0 : index
  %offsets = arith.constant dense<[5, 2]> : vector<2xi32>
  %0 = vector.mask %outer {
    vector.gather %from[%c0][%offsets], %own, %others : memref<8xf32>, vector<2xi32>, vector<2xi1>, vector<2xf32> into vector<2xf32>
  } : vector<2xi1> -> vector<2xf32>
  %1 = arith.select %outer, %0, %others : vector<2xi1>, vector<2xf32>
  return %1 : vector<2xf32>
}

// CHECK-LABEL: @passthru(
// CHECK: vector.mask
// ALL-LABEL: @passthru(
// ALL: vector.transpose {{.*}} to vector<3x4x2xi1>
// ALL-NEXT: arith.select
func.func @passthru(%from: memref<2x3xi32>, %mask: vector<2x3xi1>, %others: vector<3x4x2xi32>) -> vector<3x4x2xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 7 : i32
  %0 = vector.mask %mask, %others {
    vector.transfer_read %from[%c0, %c0], %pad {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>}
      : memref<2x3xi32>, vector<3x4x2xi32>
  } : vector<2x3xi1> -> vector<3x4x2xi32>
  return %0 : vector<3x4x2xi32>
}

// ALL-LABEL: @contraction(
// ALL-NOT: vector.contract
// ALL: arith.muli {{.*}} : vector<3x4x2xi32>
// ALL-COUNT-3: arith.maxsi
func.func @contraction(%a: vector<2x3xi8>, %b: vector<4x3xi8>, %acc: vector<4x2xi32>, %mask: vector<2x3x4xi1>) -> vector<4x2xi32> {
  %0 = vector.mask %mask {
    vector.contract {
      indexing_maps = [affine_map<(m, k, n) -> (m, k)>, affine_map<(m, k, n) -> (n, k)>, affine_map<(m, k, n) -> (n, m)>],
      iterator_types = ["parallel", "reduction", "parallel"], kind = #vector.kind<maxsi>
    } %a, %b, %acc : vector<2x3xi8>, vector<4x3xi8> into vector<4x2xi32>
  } : vector<2x3x4xi1> -> vector<4x2xi32>
  return %0 : vector<4x2xi32>
}
