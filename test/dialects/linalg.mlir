// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK: #map = affine_map<(d0, d1) -> (d0, d1)>
// CHECK-NEXT: #map1 = affine_map<(d0, d1) -> ()>
// CHECK-NEXT: #map2 = affine_map<(d0, d1) -> (d0)>
// CHECK-NEXT: #map3 = affine_map<(d0, d1, d2) -> (d2, d0)>
// CHECK-NEXT: #map4 = affine_map<(d0, d1, d2) -> (d2, d1)>
// CHECK-NEXT: #map5 = affine_map<(d0, d1, d2) -> (d0, d1)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @generic(
// CHECK-SAME: %[[ARG0:.*]]: tensor<4x8xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[GENERIC:.*]] = linalg.generic {doc = "rows", indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%[[ARG0]], %[[ARG1]] : tensor<4x8xf32>, f32) outs(%[[ARG2]] : tensor<4xf32>) attrs =  {note} {
// CHECK-NEXT: ^bb0(%[[IN:.*]]: f32, %[[IN_0:.*]]: f32, %[[OUT:.*]]: f32):
// CHECK-NEXT: %[[INDEX:.*]] = linalg.index 1 : index
// CHECK-NEXT: %[[ADDF:.*]] = arith.addf %[[IN]], %[[OUT]] : f32
// CHECK-NEXT: linalg.yield %[[ADDF]] : f32
// CHECK-NEXT: } -> tensor<4xf32>
// CHECK-NEXT: return %[[GENERIC]] : tensor<4xf32>
// CHECK-NEXT: }
func.func @generic(%a: tensor<4x8xf32>, %s: f32, %o: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.generic {doc = "rows", iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>]}
      ins(%a, %s : tensor<4x8xf32>, f32) outs(%o : tensor<4xf32>) attrs = {note} {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %j = linalg.index 1 : index
    %1 = arith.addf %x, %sum : f32
    linalg.yield %1 : f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func.func @payloads(
// CHECK-SAME: %[[ARG0:.*]]: tensor<4x8xf32>, %[[ARG1:.*]]: tensor<4xf32>, %[[ARG2:.*]]: tensor<8x4xf32>) {
// CHECK-NEXT: %[[MAPPED:.*]] = linalg.map { arith.subf } ins(%[[ARG0]], %[[ARG0]] : tensor<4x8xf32>, tensor<4x8xf32>) outs(%[[ARG0]] : tensor<4x8xf32>)
// CHECK-NEXT: %[[MAPPED_0:.*]] = linalg.map ins(%[[ARG0]] : tensor<4x8xf32>) outs(%[[ARG0]] : tensor<4x8xf32>)
// CHECK-NEXT: (%[[IN:.*]]: f32, %[[INIT:.*]]: f32) {
// CHECK-NEXT: %[[MULF:.*]] = arith.mulf %[[IN]], %[[IN]] : f32
// CHECK-NEXT: linalg.yield %[[MULF]] : f32
// CHECK-NEXT: }
// CHECK-NEXT: %[[REDUCED:.*]] = linalg.reduce { arith.addf {fastmath = #arith.fastmath<nnan>} } ins(%[[ARG0]] : tensor<4x8xf32>) outs(%[[ARG1]] : tensor<4xf32>) dimensions = [1]
// CHECK-NEXT: %[[REDUCED_1:.*]]:2 = linalg.reduce ins(%[[ARG0]], %[[ARG0]] : tensor<4x8xf32>, tensor<4x8xf32>) outs(%[[ARG1]], %[[ARG1]] : tensor<4xf32>, tensor<4xf32>) dimensions = [1]
// CHECK-NEXT: (%[[IN_1:.*]]: f32, %[[IN_2:.*]]: f32, %[[INIT_1:.*]]: f32, %[[INIT_3:.*]]: f32) {
// CHECK-NEXT: linalg.yield %[[IN_2]], %[[INIT_1]] : f32, f32
// CHECK-NEXT: }
// CHECK-NEXT: %[[TRANSPOSED:.*]] = linalg.transpose ins(%[[ARG0]] : tensor<4x8xf32>) outs(%[[ARG2]] : tensor<8x4xf32>) permutation = [1, 0]
// CHECK-NEXT: %[[BROADCASTED:.*]] = linalg.broadcast ins(%[[ARG1]] : tensor<4xf32>) outs(%[[ARG2]] : tensor<8x4xf32>) dimensions = [0]  {note}
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @payloads(%a: tensor<4x8xf32>, %v: tensor<4xf32>, %t: tensor<8x4xf32>) {
  %0 = linalg.map { arith.subf } ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%a : tensor<4x8xf32>)
  %1 = linalg.map ins(%a : tensor<4x8xf32>) outs(%a : tensor<4x8xf32>) (%x: f32, %unused: f32) {
    %square = arith.mulf %x, %x : f32
    linalg.yield %square : f32
  }
  %2 = linalg.reduce { arith.addf {fastmath = #arith.fastmath<nnan>} } ins(%a : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [1]
  %3:2 = linalg.reduce ins(%a, %a : tensor<4x8xf32>, tensor<4x8xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) dimensions = [1]
    (%x: f32, %y: f32, %p: f32, %q: f32) {
      linalg.yield %y, %p : f32, f32
    }
  %4 = linalg.transpose ins(%a : tensor<4x8xf32>) outs(%t : tensor<8x4xf32>) permutation = [1, 0]
  %5 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<8x4xf32>) dimensions = [0] {note}
  return
}

// CHECK-LABEL: func.func @named(
// CHECK-SAME: %[[ARG0:.*]]: memref<4x4xf32>, %[[ARG1:.*]]: memref<4x4xi8>, %[[ARG2:.*]]: memref<4x4xi1>, %[[ARG3:.*]]: f32) {
// CHECK-NEXT: linalg.fill ins(%[[ARG3]] : f32) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.select ins(%[[ARG2]], %[[ARG0]], %[[ARG0]] : memref<4x4xi1>, memref<4x4xf32>, memref<4x4xf32>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%[[ARG1]], %[[ARG1]] : memref<4x4xi8>, memref<4x4xi8>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.matmul indexing_maps = [#map3, #map4, #map5] ins(%[[ARG0]], %[[ARG0]] : memref<4x4xf32>, memref<4x4xf32>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.contract indexing_maps = [#map3, #map4, #map5] ins(%[[ARG0]], %[[ARG0]] : memref<4x4xf32>, memref<4x4xf32>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<powf> ins(%[[ARG0]], %[[ARG0]] : memref<4x4xf32>, memref<4x4xf32>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: linalg.softmax dimension(1) ins(%[[ARG0]] : memref<4x4xf32>) outs(%[[ARG0]] : memref<4x4xf32>)
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @named(%a: memref<4x4xf32>, %i: memref<4x4xi8>, %c: memref<4x4xi1>, %s: f32) {
  linalg.fill ins(%s : f32) outs(%a : memref<4x4xf32>)
  linalg.select ins(%c, %a, %a : memref<4x4xi1>, memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%i, %i : memref<4x4xi8>, memref<4x4xi8>) outs(%a : memref<4x4xf32>)
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<powf> ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.softmax dimension(1) ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// CHECK-LABEL: func.func @relayout(
// CHECK-SAME: %[[ARG0:.*]]: tensor<7x?xf32>, %[[ARG1:.*]]: tensor<?x2x4x?xf32>, %[[ARG2:.*]]: f32, %[[ARG3:.*]]: index) {
// CHECK-NEXT: %[[PACK:.*]] = linalg.pack %[[ARG0]] padding_value(%[[ARG2]] : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %[[ARG3]]] into %[[ARG1]] : tensor<7x?xf32> -> tensor<?x2x4x?xf32>
// CHECK-NEXT: %[[UNPACK:.*]] = linalg.unpack %[[PACK]] outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %[[ARG3]]] into %[[ARG0]] : tensor<?x2x4x?xf32> -> tensor<7x?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @relayout(%a: tensor<7x?xf32>, %p: tensor<?x2x4x?xf32>, %s: f32, %n: index) {
  %0 = linalg.pack %a padding_value(%s : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %n]
    into %p : tensor<7x?xf32> -> tensor<?x2x4x?xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [4, %n]
    into %a : tensor<?x2x4x?xf32> -> tensor<7x?xf32>
  return
}

// CHECK-LABEL: func.func @winograd(
// CHECK-SAME: %[[ARG0:.*]]: tensor<7x3x3x5xf32>, %[[ARG1:.*]]: tensor<4x4x5x7xf32>, %[[ARG2:.*]]: tensor<1x8x8x5xf32>, %[[ARG3:.*]]: tensor<4x4x3x3x1x5xf32>, %[[ARG4:.*]]: tensor<1x6x6x5xf32>) {
// CHECK-NEXT: %[[WINOGRAD_FILTER_TRANSFORM:.*]] = linalg.winograd_filter_transform fmr(F_2_3) ins(%[[ARG0]] : tensor<7x3x3x5xf32>) outs(%[[ARG1]] : tensor<4x4x5x7xf32>) -> tensor<4x4x5x7xf32>
// CHECK-NEXT: %[[WINOGRAD_INPUT_TRANSFORM:.*]] = linalg.winograd_input_transform fmr(F_2_3) ins(%[[ARG2]] : tensor<1x8x8x5xf32>) outs(%[[ARG3]] : tensor<4x4x3x3x1x5xf32>) -> tensor<4x4x3x3x1x5xf32>
// CHECK-NEXT: %[[WINOGRAD_OUTPUT_TRANSFORM:.*]] = linalg.winograd_output_transform fmr(F_2_3) ins(%[[WINOGRAD_INPUT_TRANSFORM]] : tensor<4x4x3x3x1x5xf32>) outs(%[[ARG4]] : tensor<1x6x6x5xf32>) -> tensor<1x6x6x5xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @winograd(%f: tensor<7x3x3x5xf32>, %g: tensor<4x4x5x7xf32>, %i: tensor<1x8x8x5xf32>, %t: tensor<4x4x3x3x1x5xf32>, %o: tensor<1x6x6x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<7x3x3x5xf32>) outs(%g : tensor<4x4x5x7xf32>) -> tensor<4x4x5x7xf32>
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%i : tensor<1x8x8x5xf32>) outs(%t : tensor<4x4x3x3x1x5xf32>) -> tensor<4x4x3x3x1x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%1 : tensor<4x4x3x3x1x5xf32>) outs(%o : tensor<1x6x6x5xf32>) -> tensor<1x6x6x5xf32>
  return
}
