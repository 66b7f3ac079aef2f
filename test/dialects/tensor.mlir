// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK: module {
// CHECK-LABEL: func.func @making(
// CHECK-SAME: %[[ARG0:.*]]: f32, %[[ARG1:.*]]: index) {
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty(%[[ARG1]]) : tensor<3x?xf32>
// CHECK-NEXT: %[[SPLAT:.*]] = tensor.splat %[[ARG0]][%[[ARG1]]] : tensor<?x5xf32>
// CHECK-NEXT: %[[FROM_ELEMENTS:.*]] = tensor.from_elements %[[ARG0]], %[[ARG0]], %[[ARG0]] : tensor<3x1xf32>
// CHECK-NEXT: %[[GENERATED:.*]] = tensor.generate %[[ARG1]] {
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG2]] : index
// CHECK-NEXT: } : tensor<?xindex>
// CHECK-NEXT: %[[CONCAT:.*]] = tensor.concat dim(1) %[[EMPTY]], %[[FROM_ELEMENTS]] : (tensor<3x?xf32>, tensor<3x1xf32>) -> tensor<3x?xf32>
// CHECK-NEXT: %[[PADDED:.*]] = tensor.pad %[[FROM_ELEMENTS]] nofold low[1, %[[ARG1]]] high[2, 0] {
// CHECK-NEXT: ^bb0(%[[ARG2_1:.*]]: index, %[[ARG3:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG0]] : f32
// CHECK-NEXT: } : tensor<3x1xf32> to tensor<6x?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @making(%f: f32, %n: index) {
  %0 = tensor.empty(%n) : tensor<3x?xf32>
  %1 = tensor.splat %f[%n] : tensor<?x5xf32>
  %2 = tensor.from_elements %f, %f, %f : tensor<3x1xf32>
  %3 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %4 = tensor.concat dim(1) %0, %2 : (tensor<3x?xf32>, tensor<3x1xf32>) -> tensor<3x?xf32>
  %5 = tensor.pad %2 nofold low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %f : f32
  } : tensor<3x1xf32> to tensor<6x?xf32>
  return
}

// CHECK-LABEL: func.func @elements(
// CHECK-SAME: %[[ARG0:.*]]: tensor<5x7xf32>, %[[ARG1:.*]]: tensor<*xf32>, %[[ARG2:.*]]: tensor<3x1xi32>, %[[ARG3:.*]]: index) {
// CHECK-NEXT: %[[DIM:.*]] = tensor.dim %[[ARG1]], %[[ARG3]] : tensor<*xf32>
// CHECK-NEXT: %[[RANK:.*]] = tensor.rank %[[ARG1]] : tensor<*xf32>
// CHECK-NEXT: %[[EXTRACTED:.*]] = tensor.extract %[[ARG0]][%[[DIM]], %[[RANK]]] : tensor<5x7xf32>
// CHECK-NEXT: %[[INSERTED:.*]] = tensor.insert %[[EXTRACTED]] into %[[ARG0]][%[[ARG3]], %[[ARG3]]] : tensor<5x7xf32>
// CHECK-NEXT: %[[GATHER:.*]] = tensor.gather %[[ARG0]][%[[ARG2]]] gather_dims([0]) : (tensor<5x7xf32>, tensor<3x1xi32>) -> tensor<3x7xf32>
// CHECK-NEXT: %[[SCATTER:.*]] = tensor.scatter %[[GATHER]] into %[[INSERTED]][%[[ARG2]]] scatter_dims([0]) unique : (tensor<3x7xf32>, tensor<5x7xf32>, tensor<3x1xi32>) -> tensor<5x7xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @elements(%t: tensor<5x7xf32>, %any: tensor<*xf32>, %at: tensor<3x1xi32>, %i: index) {
  %0 = tensor.dim %any, %i : tensor<*xf32>
  %1 = tensor.rank %any : tensor<*xf32>
  %2 = tensor.extract %t[%0, %1] : tensor<5x7xf32>
  %3 = tensor.insert %2 into %t[%i, %i] : tensor<5x7xf32>
  %4 = tensor.gather %t[%at] gather_dims([0]) : (tensor<5x7xf32>, tensor<3x1xi32>) -> tensor<3x7xf32>
  %5 = tensor.scatter %4 into %3[%at] scatter_dims([0]) unique : (tensor<3x7xf32>, tensor<5x7xf32>, tensor<3x1xi32>) -> tensor<5x7xf32>
  return
}

// CHECK-LABEL: func.func @slices(
// CHECK-SAME: %[[ARG0:.*]]: tensor<5x7xf32>, %[[ARG1:.*]]: index) {
// CHECK-NEXT: %[[EXTRACTED_SLICE:.*]] = tensor.extract_slice %[[ARG0]][%[[ARG1]], 1] [1, 3] [1, 2] : tensor<5x7xf32> to tensor<3xf32>
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[EXTRACTED_SLICE]] into %[[ARG0]][0, %[[ARG1]]] [3, 1] [1, 1] : tensor<3xf32> into tensor<5x7xf32>
// CHECK-NEXT: %[[FORALL:.*]] = scf.forall (%[[ARG2:.*]]) in (5) shared_outs(%[[ARG3:.*]] = %[[INSERTED_SLICE]]) -> (tensor<5x7xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %[[EXTRACTED_SLICE]] into %[[ARG3]][%[[ARG2]], 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<5x7xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @slices(%t: tensor<5x7xf32>, %i: index) {
  %row = tensor.extract_slice %t[%i, 1] [1, 3] [1, 2] : tensor<5x7xf32> to tensor<3xf32>
  %0 = tensor.insert_slice %row into %t[0, %i] [3, 1] [1, 1] : tensor<3xf32> into tensor<5x7xf32>
  %1 = scf.forall (%thread) in (5) shared_outs(%out = %0) -> (tensor<5x7xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%thread, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<5x7xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @shapes(
// CHECK-SAME: %[[ARG0:.*]]: tensor<6x?xf32>, %[[ARG1:.*]]: tensor<3xi64>, %[[ARG2:.*]]: index) {
// CHECK-NEXT: %[[BITCAST:.*]] = tensor.bitcast %[[ARG0]] : tensor<6x?xf32> to tensor<6x?xui32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ARG0]] : tensor<6x?xf32> to tensor<*xf32>
// CHECK-NEXT: %[[RESHAPE:.*]] = tensor.reshape %[[CAST]](%[[ARG1]]) : (tensor<*xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
// CHECK-NEXT: %[[EXPANDED:.*]] = tensor.expand_shape %[[ARG0]] {{\[\[}}0, 1], [2]] output_shape [2, 3, %[[ARG2]]] : tensor<6x?xf32> into tensor<2x3x?xf32>
// CHECK-NEXT: %[[COLLAPSED:.*]] = tensor.collapse_shape %[[EXPANDED]] {{\[\[}}0], [1, 2]] : tensor<2x3x?xf32> into tensor<2x?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @shapes(%t: tensor<6x?xf32>, %shape: tensor<3xi64>, %n: index) {
  %0 = tensor.bitcast %t : tensor<6x?xf32> to tensor<6x?xui32>
  %1 = tensor.cast %t : tensor<6x?xf32> to tensor<*xf32>
  %2 = tensor.reshape %1(%shape) : (tensor<*xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
  %3 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, %n] : tensor<6x?xf32> into tensor<2x3x?xf32>
  %4 = tensor.collapse_shape %3 [[0], [1, 2]] : tensor<2x3x?xf32> into tensor<2x?xf32>
  return
}

// CHECK-LABEL: func.func @size_is_a_symbol(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?xf32>) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: affine.for %[[ARG1:.*]] = 0 to 3 {
// CHECK-NEXT: %[[DIM:.*]] = tensor.dim %[[ARG0]], %[[C0]] : tensor<?xf32>
// CHECK-NEXT: affine.for %[[ARG2:.*]] = 0 to %[[DIM]] {
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @size_is_a_symbol(%t: tensor<?xf32>) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 3 {
    %n = tensor.dim %t, %zero : tensor<?xf32>
    affine.for %j = 0 to %n {
    }
  }
  return
}
