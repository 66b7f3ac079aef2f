// MLIR changes the result of each of these functions.
// RUN: gpuir-opt %s --one-shot-bufferize=bufferize-function-boundaries --verify-results | FileCheck %s --check-prefix=BUFFERS
// RUN: gpuir-opt %s --linalg-fuse-elementwise-ops --verify-results | FileCheck %s --check-prefix=KEPT
// RUN: gpuir-opt %s --linalg-fold-unit-extent-dims --verify-results | FileCheck %s --check-prefix=KEPT
#all = affine_map<(i) -> (i)>
#inner = affine_map<(i) -> (i + 1)>

// The elements that the op does not reach keep their values.
// BUFFERS-LABEL: @partly_written(
// BUFFERS: memref.copy %arg1
// KEPT-LABEL: @partly_written(
// KEPT-NOT: tensor.empty
// KEPT: outs(%arg1
func.func @partly_written(%x: tensor<2xi32>, %t: tensor<4xi32> {bufferization.writable = false}) -> tensor<4xi32> {
  %0 = linalg.generic {indexing_maps = [#all, #inner], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%new: i32, %old: i32):
    %square = arith.muli %new, %new : i32
    linalg.yield %square : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// KEPT-LABEL: @partly_updated(
// KEPT-NOT: tensor.empty
// KEPT: outs(%arg1
func.func @partly_updated(%x: tensor<2xi32>, %t: tensor<4xi32>) -> tensor<4xi32> {
  %0 = linalg.generic {indexing_maps = [#all, #inner], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%new: i32, %old: i32):
    %sum = arith.addi %new, %old : i32
    linalg.yield %sum : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// BUFFERS-LABEL: @partly_shared(
// BUFFERS: memref.copy %arg1
// BUFFERS: scf.forall
func.func @partly_shared(%x: tensor<1xi32>, %t: tensor<4xi32> {bufferization.writable = false}) -> tensor<4xi32> {
  %0 = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<4xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %out[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %0 : tensor<4xi32>
}
