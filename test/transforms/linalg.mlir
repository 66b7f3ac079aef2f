// RUN: gpuir-opt %s --linalg-generalize-named-ops --verify-results | FileCheck %s --check-prefix=GENERIC
// RUN: gpuir-opt %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops --verify-results | FileCheck %s --check-prefix=FUSED
// RUN: gpuir-opt %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims --verify-results | FileCheck %s --check-prefix=UNIT
// RUN: gpuir-opt %s --linalg-generalize-named-ops --linalg-fold-unit-extent-dims=use-rank-reducing-slices --verify-results | FileCheck %s --check-prefix=SLICES
// RUN: gpuir-opt %s --gpuir-decompose-linalg --verify-results | FileCheck %s --check-prefix=PARTS
!m = tensor<2x3xi32>

// GENERIC-LABEL: @chain(
// GENERIC: linalg.generic {{.*}} iterator_types = ["parallel", "parallel"]}
// GENERIC: arith.addi %in, %in_0
// GENERIC: linalg.generic
// GENERIC: arith.muli
// FUSED-LABEL: @chain(
// FUSED: linalg.generic
// FUSED-NEXT: ^bb0
// FUSED-NEXT: %[[SUM:.*]] = arith.addi
// FUSED-NEXT: arith.muli %[[SUM]],
// FUSED-NOT: linalg.generic
// FUSED: return
func.func @chain(%a: !m, %b: !m) -> !m {
  %empty = tensor.empty() : !m
  %sum = linalg.add ins(%a, %b : !m, !m) outs(%empty : !m) -> !m
  %0 = linalg.mul ins(%sum, %b : !m, !m) outs(%empty : !m) -> !m
  return %0 : !m
}

// A reduction is not repeated for each reader.
// GENERIC-LABEL: @row_product(
// GENERIC: iterator_types = ["parallel", "parallel", "reduction"]
// FUSED-LABEL: @row_product(
// FUSED-COUNT-2: linalg.generic
// UNIT-LABEL: @row_product(
// UNIT: tensor.collapse_shape %arg0 {{.*}} into tensor<2xi32>
// UNIT: iterator_types = ["parallel", "reduction"]
// UNIT: tensor.expand_shape
// SLICES-LABEL: @row_product(
// SLICES: tensor.extract_slice %arg0[0, 0] [1, 2] [1, 1] : tensor<1x2xi32> to tensor<2xi32>
// SLICES: tensor.insert_slice
func.func @row_product(%a: tensor<1x2xi32>, %b: !m, %c: tensor<1x3xi32>) -> tensor<1x3xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<1x2xi32>, !m) outs(%c : tensor<1x3xi32>) -> tensor<1x3xi32>
  %1 = linalg.add ins(%0, %c : tensor<1x3xi32>, tensor<1x3xi32>) outs(%c : tensor<1x3xi32>) -> tensor<1x3xi32>
  return %1 : tensor<1x3xi32>
}

// PARTS-LABEL: @softmax(
// PARTS: arith.maxnumf
// PARTS: math.exp {{.*}} : f32
// PARTS: arith.divf
// PARTS-NEXT: arith.truncf
func.func @softmax(%x: tensor<2x?xf16>) -> tensor<2x?xf16> {
  %0 = linalg.softmax dimension(1) ins(%x : tensor<2x?xf16>) outs(%x : tensor<2x?xf16>) -> tensor<2x?xf16>
  return %0 : tensor<2x?xf16>
}

// PARTS-LABEL: @tiles(
// PARTS: linalg.generic
// PARTS: scf.if
// PARTS-NEXT: tensor.extract
// PARTS: linalg.generic
// PARTS-NOT: pack
func.func @tiles(%x: !m, %pad: i32) -> (tensor<2x2x2xi32>, !m) {
  %empty = tensor.empty() : tensor<2x2x2xi32>
  %0 = linalg.pack %x padding_value(%pad : i32) inner_dims_pos = [1] inner_tiles = [2] into %empty : !m -> tensor<2x2x2xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [1] inner_tiles = [2] into %x : tensor<2x2x2xi32> -> !m
  return %0, %1 : tensor<2x2x2xi32>, !m
}
