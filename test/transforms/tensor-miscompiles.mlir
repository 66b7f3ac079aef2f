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

// A write on one way to a block comes before the reads in that block.
// BUFFERS-LABEL: @one_way(
// BUFFERS: memref.copy %arg0
// BUFFERS-NEXT: memref.store
func.func @one_way(%t: tensor<4xi32>, %c: i1, %i: index, %x: i32) -> (i32, i32) {
  cf.cond_br %c, ^write, ^join(%x : i32)
^write:
  %changed = tensor.insert %x into %t[%i] : tensor<4xi32>
  %seen = tensor.extract %changed[%i] : tensor<4xi32>
  cf.br ^join(%seen : i32)
^join(%new: i32):
  %old = tensor.extract %t[%i] : tensor<4xi32>
  return %new, %old : i32, i32
}

func.func private @results(%x: i32) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %constant = arith.constant dense<1> : tensor<4xi32>
  %new = tensor.splat %x : tensor<4xi32>
  return %constant, %new, %new : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// A result may be a constant, or share its buffer with another.
// BUFFERS-LABEL: @from_call(
// BUFFERS: memref.copy %{{.*}}#0
// BUFFERS: memref.copy %{{.*}}#1
func.func @from_call(%i: index, %x: i32, %y: i32) -> (tensor<4xi32>, tensor<4xi32>, i32) {
  %all:3 = call @results(%x) : (i32) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
  %0 = tensor.insert %y into %all#0[%i] : tensor<4xi32>
  %1 = tensor.insert %y into %all#1[%i] : tensor<4xi32>
  %2 = tensor.extract %all#2[%i] : tensor<4xi32>
  return %0, %1, %2 : tensor<4xi32>, tensor<4xi32>, i32
}
