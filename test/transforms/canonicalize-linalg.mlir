// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK: #map = affine_map<(d0) -> (d0)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @buffers(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xf32>, %[[ARG1:.*]]: memref<4xf32>, %[[ARG2:.*]]: memref<0xf32>, %[[ARG3:.*]]: f32) {
// CHECK-NEXT: linalg.exp ins(%[[ARG0]] : memref<4xf32>) outs(%[[ARG1]] : memref<4xf32>)
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @buffers(%a: memref<4xf32>, %b: memref<4xf32>, %none: memref<0xf32>, %s: f32) {
  linalg.copy ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.fill ins(%s : f32) outs(%none : memref<0xf32>)
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  linalg.exp ins(%0 : memref<?xf32>) outs(%b : memref<4xf32>)
  return
}

#same = affine_map<(i) -> (i)>
// CHECK-LABEL: func.func @identities(
// CHECK-SAME: %[[ARG0:.*]]: tensor<1xindex>, %[[ARG1:.*]]: tensor<1xindex>) -> (tensor<1xindex>, tensor<1xindex>) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[GENERIC:.*]] = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%[[ARG1]] : tensor<1xindex>) {
// CHECK-NEXT: ^bb0(%[[OUT:.*]]: index):
// CHECK-NEXT: linalg.yield %[[C0]] : index
// CHECK-NEXT: } -> tensor<1xindex>
// CHECK-NEXT: return %[[ARG0]], %[[GENERIC]] : tensor<1xindex>, tensor<1xindex>
// CHECK-NEXT: }
func.func @identities(%a: tensor<1xindex>, %b: tensor<1xindex>) -> (tensor<1xindex>, tensor<1xindex>) {
  %unused = linalg.copy ins(%a : tensor<1xindex>) outs(%b : tensor<1xindex>) -> tensor<1xindex>
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]} ins(%a : tensor<1xindex>) outs(%b : tensor<1xindex>) {
  ^bb0(%x: index, %y: index):
    linalg.yield %x : index
  } -> tensor<1xindex>
  %1 = linalg.transpose ins(%0 : tensor<1xindex>) outs(%b : tensor<1xindex>) permutation = [0]
  %2 = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%b : tensor<1xindex>) {
  ^bb0(%y: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<1xindex>
  return %1, %2 : tensor<1xindex>, tensor<1xindex>
}

// CHECK-LABEL: func.func @fills(
// CHECK-SAME: %[[ARG0:.*]]: f32, %[[ARG1:.*]]: tensor<2x3xf32>, %[[ARG2:.*]]: tensor<3x2xf32>, %[[ARG3:.*]]: tensor<2x3xf32>, %[[ARG4:.*]]: tensor<2x3xf16>) -> (tensor<3x2xf32>, tensor<2x3xf32>, tensor<2x3xf16>) {
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%[[ARG0]] : f32) outs(%[[ARG1]] : tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[FILL_1:.*]] = linalg.fill ins(%[[ARG0]] : f32) outs(%[[ARG2]] : tensor<3x2xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[COPY:.*]] = linalg.copy ins(%[[ARG3]] : tensor<2x3xf32>) outs(%[[ARG1]] : tensor<2x3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT: %[[COPY_1:.*]] = linalg.copy ins(%[[FILL]] : tensor<2x3xf32>) outs(%[[ARG4]] : tensor<2x3xf16>) -> tensor<2x3xf16>
// CHECK-NEXT: return %[[FILL_1]], %[[COPY]], %[[COPY_1]] : tensor<3x2xf32>, tensor<2x3xf32>, tensor<2x3xf16>
// CHECK-NEXT: }
func.func @fills(%s: f32, %a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %c: tensor<2x3xf32>, %h: tensor<2x3xf16>)
    -> (tensor<3x2xf32>, tensor<2x3xf32>, tensor<2x3xf16>) {
  %0 = linalg.fill ins(%s : f32) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  %2 = linalg.copy ins(%c : tensor<2x3xf32>) outs(%0 : tensor<2x3xf32>) -> tensor<2x3xf32>
  // A fill does not convert, so this copy stays.
  %3 = linalg.copy ins(%0 : tensor<2x3xf32>) outs(%h : tensor<2x3xf16>) -> tensor<2x3xf16>
  return %1, %2, %3 : tensor<3x2xf32>, tensor<2x3xf32>, tensor<2x3xf16>
}

// CHECK-LABEL: func.func @chains(
// CHECK-SAME: %[[ARG0:.*]]: tensor<3xf32>, %[[ARG1:.*]]: tensor<3x4xf32>, %[[ARG2:.*]]: tensor<2x3x4xf32>, %[[ARG3:.*]]: tensor<3x4x2xf32>, %[[ARG4:.*]]: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
// CHECK-NEXT: %[[BROADCASTED:.*]] = linalg.broadcast ins(%[[ARG0]] : tensor<3xf32>) outs(%[[ARG4]] : tensor<4x3x2xf32>) dimensions = [2, 0]
// CHECK-NEXT: return %[[BROADCASTED]] : tensor<4x3x2xf32>
// CHECK-NEXT: }
func.func @chains(%v: tensor<3xf32>, %m: tensor<3x4xf32>, %a: tensor<2x3x4xf32>, %b: tensor<3x4x2xf32>, %c: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %0 = linalg.broadcast ins(%v : tensor<3xf32>) outs(%m : tensor<3x4xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<3x4xf32>) outs(%a : tensor<2x3x4xf32>) dimensions = [0]
  %2 = linalg.transpose ins(%1 : tensor<2x3x4xf32>) outs(%b : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %3 = linalg.transpose ins(%2 : tensor<3x4x2xf32>) outs(%c : tensor<4x3x2xf32>) permutation = [1, 0, 2]
  return %3 : tensor<4x3x2xf32>
}

// CHECK-LABEL: func.func @relayouts(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<2x4xf32>, %[[ARG2:.*]]: tensor<2x4xf32>, %[[ARG3:.*]]: f32) -> (tensor<8xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<8xf32>) {
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<1.000000e+00> : tensor<2x4xf32>
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%[[ARG3]] : f32) outs(%[[ARG2]] : tensor<2x4xf32>) -> tensor<2x4xf32>
// CHECK-NEXT: %[[UNPACK:.*]] = linalg.unpack %[[ARG1]] inner_dims_pos = [0] inner_tiles = [4] into %[[ARG0]] : tensor<2x4xf32> -> tensor<8xf32>
// CHECK-NEXT: return %[[ARG0]], %[[CST]], %[[FILL]], %[[UNPACK]] : tensor<8xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @relayouts(%a: tensor<8xf32>, %p: tensor<2x4xf32>, %q: tensor<2x4xf32>, %s: f32)
    -> (tensor<8xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<8xf32>) {
  %0 = linalg.pack %a padding_value(%s : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<8xf32>
  %ones = arith.constant dense<1.0> : tensor<8xf32>
  %2 = linalg.pack %ones inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xf32> -> tensor<2x4xf32>
  %filled = linalg.fill ins(%s : f32) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  %3 = linalg.pack %filled inner_dims_pos = [0] inner_tiles = [4] into %q : tensor<8xf32> -> tensor<2x4xf32>
  %4 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %filled : tensor<2x4xf32> -> tensor<8xf32>
  return %1, %2, %3, %4 : tensor<8xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<8xf32>
}
