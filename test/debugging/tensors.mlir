// A function on tensors is compared with its bufferized forms. Inputs/buffers.mlir has those of the first three.
// RUN: gpuir compare %s %S/Inputs/buffers.mlir | FileCheck %s --check-prefix=SAME
// RUN: gpuir-opt %S/Inputs/buffers.mlir --convert-to-llvm --reconcile-unrealized-casts | gpuir compare %s - | FileCheck %s --check-prefix=SAME
// SAME: The same results: 3 functions on {{[0-9]+}} inputs

// A copy that is left out shows in a later read.
// RUN: sed 's/store %%x, %%copy\[%%i\] : memref<4xi32>/store %%x, %%m[%%i] : memref<4xi32>/' %S/Inputs/buffers.mlir | not gpuir compare %s - | FileCheck %s --check-prefix=READ
// READ: The results of @read_after_write differ: element [{{[0-3]}}] of result 0 was
func.func @read_after_write(%t: tensor<4xi32>, %i: index, %x: i32) -> (tensor<4xi32>, i32) {
  %0 = tensor.insert %x into %t[%i] : tensor<4xi32>
  %1 = tensor.extract %t[%i] : tensor<4xi32>
  return %0, %1 : tensor<4xi32>, i32
}

// The argument's buffer may be written, unless the argument forbids it.
// RUN: sed 's/%%u: tensor<?x3xcomplex<f32>>/& {bufferization.writable = false}/' %s > %t.constant
// RUN: not gpuir compare %t.constant %S/Inputs/buffers.mlir | FileCheck %s --check-prefix=WRITTEN
// WRITTEN: The results of @in_place differ: element [{{.*}}] of argument 0, which is not writable, is now overwritten
func.func @in_place(%u: tensor<?x3xcomplex<f32>>, %i: index, %z: complex<f32>) -> tensor<?x3xcomplex<f32>> {
  %0 = tensor.insert %z into %u[%i, %i] : tensor<?x3xcomplex<f32>>
  return %0 : tensor<?x3xcomplex<f32>>
}

// The same holds where the boundary still has tensors.
// RUN: sed 's/%%w: tensor<4xi32>/& {bufferization.writable = false}/' %s > %t.boundary
// RUN: not gpuir compare %t.boundary %S/Inputs/buffers.mlir | FileCheck %s --check-prefix=BOUNDARY
// BOUNDARY: The results of @boundary differ: element [{{[0-3]}}] of argument 0, which is not writable, is now overwritten
func.func @boundary(%w: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %0 = tensor.insert %x into %w[%i] : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// The open sizes of these fit each other only if they follow the maps.
// RUN: gpuir compare %s %s | FileCheck %s --check-prefix=SIZES
// SIZES: The same results: 4 functions
func.func @window(%image: tensor<?xf32>, %filter: tensor<7xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.conv_1d ins(%image, %filter : tensor<?xf32>, tensor<7xf32>) outs(%init : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
