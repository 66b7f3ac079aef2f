// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK: #map = affine_map<()[s0] -> (s0 + 1)>
// CHECK-NEXT: module {
// CHECK-LABEL: func.func @constants(
// CHECK-SAME: ) -> (tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index) {
// CHECK-NEXT: %[[CST:.*]] = arith.constant dense<7> : tensor<3xi32>
// CHECK-NEXT: %[[CST_0:.*]] = arith.constant dense<{{\[\[}}7, 7], [9, 7]]> : tensor<2x2xi32>
// CHECK-NEXT: %[[C9_I32:.*]] = arith.constant 9 : i32
// CHECK-NEXT: %[[CST_1:.*]] = arith.constant dense<[7, 7, 9, 7]> : tensor<4xi32>
// CHECK-NEXT: %[[CST_2:.*]] = arith.constant dense<7> : tensor<2xi32>
// CHECK-NEXT: %[[C2:.*]] = arith.constant 2 : index
// CHECK-NEXT: return %[[CST]], %[[CST_0]], %[[C9_I32]], %[[CST_1]], %[[CST_2]], %[[CST]], %[[C2]] : tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index
// CHECK-NEXT: }
func.func @constants() -> (tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = arith.constant 7 : i32
  %b = arith.constant 9 : i32
  %0 = tensor.splat %a : tensor<3xi32>
  %1 = tensor.from_elements %a, %a, %b, %a : tensor<2x2xi32>
  %2 = tensor.extract %1[%one, %zero] : tensor<2x2xi32>
  %3 = tensor.collapse_shape %1 [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %4 = tensor.extract_slice %0[1] [2] [1] : tensor<3xi32> to tensor<2xi32>
  %5 = tensor.insert %a into %0[%one] : tensor<3xi32>
  %6 = tensor.rank %1 : tensor<2x2xi32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3xi32>, tensor<2x2xi32>, i32, tensor<4xi32>, tensor<2xi32>, tensor<3xi32>, index
}

// CHECK-LABEL: func.func @elements(
// CHECK-SAME: %[[ARG0:.*]]: tensor<5xi32>, %[[ARG1:.*]]: i32, %[[ARG2:.*]]: index) -> (i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>) {
// CHECK-NEXT: %[[EXTRACTED:.*]] = tensor.extract %[[ARG0]][%[[ARG2]]] : tensor<5xi32>
// CHECK-NEXT: %[[EXTRACTED_0:.*]] = tensor.extract %[[ARG0]][%[[ARG2]]] : tensor<5xi32>
// CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[EXTRACTED_0]] : i32 to index
// CHECK-NEXT: %[[MULI:.*]] = arith.muli %[[ARG2]], %[[ARG2]] : index
// CHECK-NEXT: %[[FROM_ELEMENTS:.*]] = tensor.from_elements %[[ARG1]], %[[EXTRACTED]] : tensor<1x2xi32>
// CHECK-NEXT: %[[SPLAT:.*]] = tensor.splat %[[ARG1]] : tensor<6xi32>
// CHECK-NEXT: return %[[ARG1]], %[[EXTRACTED]], %[[INDEX_CAST]], %[[MULI]], %[[FROM_ELEMENTS]], %[[SPLAT]] : i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>
// CHECK-NEXT: }
func.func @elements(%t: tensor<5xi32>, %x: i32, %i: index) -> (i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>) {
  %four = arith.constant 4 : index
  %0 = tensor.insert %x into %t[%four] : tensor<5xi32>
  %1 = tensor.extract %0[%four] : tensor<5xi32>
  %2 = tensor.cast %t : tensor<5xi32> to tensor<?xi32>
  %3 = tensor.extract %2[%i] : tensor<?xi32>
  %4 = arith.index_cast %t : tensor<5xi32> to tensor<5xindex>
  %5 = tensor.extract %4[%i] : tensor<5xindex>
  %6 = tensor.generate {
  ^bb0(%j: index):
    %square = arith.muli %j, %j : index
    tensor.yield %square : index
  } : tensor<9xindex>
  %7 = tensor.extract %6[%i] : tensor<9xindex>
  %8 = tensor.from_elements %x, %3 : tensor<2xi32>
  %9 = tensor.expand_shape %8 [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %10 = tensor.splat %x : tensor<2x3xi32>
  %11 = tensor.collapse_shape %10 [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  return %1, %3, %5, %7, %9, %11 : i32, i32, index, index, tensor<1x2xi32>, tensor<6xi32>
}

// CHECK-LABEL: func.func @casts(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?x?xf32>) -> (tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>) {
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ARG0]] : tensor<?x?xf32> to tensor<3x?xf32>
// CHECK-NEXT: %[[CAST_0:.*]] = tensor.cast %[[ARG0]] : tensor<?x?xf32> to tensor<3x5xf32>
// CHECK-NEXT: %[[CAST_1:.*]] = tensor.cast %[[CAST]] : tensor<3x?xf32> to tensor<?x5xf32>
// CHECK-NEXT: %[[BITCAST:.*]] = tensor.bitcast %[[ARG0]] : tensor<?x?xf32> to tensor<?x?xui32>
// CHECK-NEXT: return %[[CAST_0]], %[[CAST_1]], %[[BITCAST]] : tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>
// CHECK-NEXT: }
func.func @casts(%t: tensor<?x?xf32>) -> (tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>) {
  %0 = tensor.cast %t : tensor<?x?xf32> to tensor<3x?xf32>
  %1 = tensor.cast %0 : tensor<3x?xf32> to tensor<3x5xf32>
  %2 = tensor.cast %0 : tensor<3x?xf32> to tensor<?x5xf32>
  %3 = tensor.bitcast %t : tensor<?x?xf32> to tensor<?x?xi32>
  %4 = tensor.bitcast %3 : tensor<?x?xi32> to tensor<?x?xui32>
  return %1, %2, %4 : tensor<3x5xf32>, tensor<?x5xf32>, tensor<?x?xui32>
}

// CHECK-LABEL: func.func @sizes(
// CHECK-SAME: %[[ARG0:.*]]: tensor<?xf32>, %[[ARG1:.*]]: tensor<1xi32>, %[[ARG2:.*]]: index, %[[ARG3:.*]]: f32) -> (index, index, index, index) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[DIM:.*]] = tensor.dim %[[ARG0]], %[[C0]] : tensor<?xf32>
// CHECK-NEXT: %[[EXTRACTED:.*]] = tensor.extract %[[ARG1]][%[[ARG2]]] : tensor<1xi32>
// CHECK-NEXT: %[[INDEX_CAST:.*]] = arith.index_cast %[[EXTRACTED]] : i32 to index
// CHECK-NEXT: return %[[ARG2]], %[[DIM]], %[[DIM]], %[[INDEX_CAST]] : index, index, index, index
// CHECK-NEXT: }
func.func @sizes(%t: tensor<?xf32>, %shape: tensor<1xi32>, %n: index, %f: f32) -> (index, index, index, index) {
  %zero = arith.constant 0 : index
  %0 = tensor.empty(%n) : tensor<?xf32>
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  %2 = tensor.insert %f into %t[%n] : tensor<?xf32>
  %3 = tensor.dim %2, %zero : tensor<?xf32>
  %4 = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %5 = tensor.extract_slice %4[0] [%3] [2] : tensor<?xf32> to tensor<?xf32>
  %6 = tensor.dim %5, %zero : tensor<?xf32>
  %7 = tensor.cast %t : tensor<?xf32> to tensor<*xf32>
  %8 = tensor.reshape %7(%shape) : (tensor<*xf32>, tensor<1xi32>) -> tensor<*xf32>
  %9 = tensor.dim %8, %n : tensor<*xf32>
  return %1, %3, %6, %9 : index, index, index, index
}

// CHECK-LABEL: func.func @static_sizes(
// CHECK-SAME: %[[ARG0:.*]]: index, %[[ARG1:.*]]: f32) -> (tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>) {
// CHECK-NEXT: %[[C_2:.*]] = arith.constant -2 : index
// CHECK-NEXT: %[[EMPTY:.*]] = tensor.empty(%[[ARG0]]) : tensor<3x?xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[EMPTY]] : tensor<3x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: %[[EMPTY_1:.*]] = tensor.empty(%[[ARG0]]) : tensor<4x?xf32>
// CHECK-NEXT: %[[GENERATED:.*]] = tensor.generate  {
// CHECK-NEXT: ^bb0(%[[ARG2:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG1]] : f32
// CHECK-NEXT: } : tensor<3xf32>
// CHECK-NEXT: %[[CAST_0:.*]] = tensor.cast %[[GENERATED]] : tensor<3xf32> to tensor<?xf32>
// CHECK-NEXT: %[[EMPTY_2:.*]] = tensor.empty(%[[C_2]]) : tensor<?xf32>
// CHECK-NEXT: return %[[CAST]], %[[EMPTY_1]], %[[CAST_0]], %[[EMPTY_2]] : tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>
// CHECK-NEXT: }
func.func @static_sizes(%n: index, %f: f32) -> (tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %three = arith.constant 3 : index
  %negative = arith.constant -2 : index
  %0 = tensor.empty(%three, %n) : tensor<?x?xf32>
  %1 = tensor.empty(%n, %n) : tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<4x?xf32>
  %3 = tensor.generate %three {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32>
  %4 = tensor.empty(%negative) : tensor<?xf32>
  return %0, %2, %3, %4 : tensor<?x?xf32>, tensor<4x?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: func.func @concat(
// CHECK-SAME: %[[ARG0:.*]]: tensor<2x?xf32>, %[[ARG1:.*]]: tensor<3x5xf32>) -> (tensor<?x?xf32>, tensor<?x5xf32>) {
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ARG0]] : tensor<2x?xf32> to tensor<2x5xf32>
// CHECK-NEXT: %[[CONCAT:.*]] = tensor.concat dim(0) %[[CAST]], %[[ARG1]] : (tensor<2x5xf32>, tensor<3x5xf32>) -> tensor<5x5xf32>
// CHECK-NEXT: %[[CAST_0:.*]] = tensor.cast %[[CONCAT]] : tensor<5x5xf32> to tensor<?x?xf32>
// CHECK-NEXT: %[[CAST_1:.*]] = tensor.cast %[[ARG1]] : tensor<3x5xf32> to tensor<?x5xf32>
// CHECK-NEXT: return %[[CAST_0]], %[[CAST_1]] : tensor<?x?xf32>, tensor<?x5xf32>
// CHECK-NEXT: }
func.func @concat(%a: tensor<2x?xf32>, %b: tensor<3x5xf32>) -> (tensor<?x?xf32>, tensor<?x5xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %b : (tensor<3x5xf32>) -> tensor<?x5xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x5xf32>
}

// CHECK-LABEL: func.func @regrouping(
// CHECK-SAME: %[[ARG0:.*]]: tensor<6x5xf32>) -> (tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>) {
// CHECK-NEXT: %[[COLLAPSED:.*]] = tensor.collapse_shape %[[ARG0]] {{\[\[}}0, 1]] : tensor<6x5xf32> into tensor<30xf32>
// CHECK-NEXT: %[[COLLAPSED_0:.*]] = tensor.collapse_shape %[[ARG0]] {{\[\[}}0, 1]] : tensor<6x5xf32> into tensor<30xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[COLLAPSED_0]] : tensor<30xf32> to tensor<?xf32>
// CHECK-NEXT: %[[EXPANDED:.*]] = tensor.expand_shape %[[ARG0]] {{\[\[}}0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
// CHECK-NEXT: %[[CAST_1:.*]] = tensor.cast %[[EXPANDED]] : tensor<2x3x5xf32> to tensor<?x3x5xf32>
// CHECK-NEXT: return %[[COLLAPSED]], %[[ARG0]], %[[CAST]], %[[CAST_1]] : tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>
// CHECK-NEXT: }
func.func @regrouping(%t: tensor<6x5xf32>) -> (tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>) {
  %two = arith.constant 2 : index
  %0 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2]] : tensor<2x3x5xf32> into tensor<30xf32>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [6, 5] : tensor<30xf32> into tensor<6x5xf32>
  %3 = tensor.cast %t : tensor<6x5xf32> to tensor<?x5xf32>
  %4 = tensor.collapse_shape %3 [[0, 1]] : tensor<?x5xf32> into tensor<?xf32>
  %5 = tensor.expand_shape %3 [[0, 1], [2]] output_shape [%two, 3, 5] : tensor<?x5xf32> into tensor<?x3x5xf32>
  return %1, %2, %4, %5 : tensor<30xf32>, tensor<6x5xf32>, tensor<?xf32>, tensor<?x3x5xf32>
}

// CHECK-LABEL: func.func @round_trips(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<3xf32>, %[[ARG2:.*]]: tensor<3xf32>, %[[ARG3:.*]]: index) -> (tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>) {
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[ARG2]] into %[[ARG0]][%[[ARG3]]] [3] [1] : tensor<3xf32> into tensor<8xf32>
// CHECK-NEXT: return %[[INSERTED_SLICE]], %[[ARG2]], %[[ARG0]], %[[ARG1]] : tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>
// CHECK-NEXT: }
func.func @round_trips(%t: tensor<8xf32>, %a: tensor<3xf32>, %b: tensor<3xf32>, %i: index) -> (tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>) {
  %0 = tensor.insert_slice %a into %t[%i] [3] [1] : tensor<3xf32> into tensor<8xf32>
  %1 = tensor.insert_slice %b into %0[%i] [3] [1] : tensor<3xf32> into tensor<8xf32>
  %2 = tensor.extract_slice %1[%i] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %3 = tensor.extract_slice %t[%i] [3] [2] : tensor<8xf32> to tensor<3xf32>
  %4 = tensor.insert_slice %3 into %t[%i] [3] [2] : tensor<3xf32> into tensor<8xf32>
  %5 = tensor.extract_slice %a[0] [3] [1] : tensor<3xf32> to tensor<3xf32>
  return %1, %2, %4, %5 : tensor<8xf32>, tensor<3xf32>, tensor<8xf32>, tensor<3xf32>
}

// CHECK-LABEL: func.func @windows(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<?xf32>, %[[ARG2:.*]]: tensor<3xf32>, %[[ARG3:.*]]: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>) {
// CHECK-NEXT: %[[C9:.*]] = arith.constant 9 : index
// CHECK-NEXT: %[[EXTRACTED_SLICE:.*]] = tensor.extract_slice %[[ARG0]][3] [3] [1] : tensor<8xf32> to tensor<3xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[EXTRACTED_SLICE]] : tensor<3xf32> to tensor<?xf32>
// CHECK-NEXT: %[[EXTRACTED_SLICE_0:.*]] = tensor.extract_slice %[[ARG0]][0] [%[[C9]]] [1] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %[[CAST_1:.*]] = tensor.cast %[[ARG1]] : tensor<?xf32> to tensor<3xf32>
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[CAST_1]] into %[[ARG0]][%[[ARG3]]] [3] [1] : tensor<3xf32> into tensor<8xf32>
// CHECK-NEXT: %[[EXTRACTED_SLICE_2:.*]] = tensor.extract_slice %[[ARG0]][1] [2] [1] : tensor<8xf32> to tensor<2xf32>
// CHECK-NEXT: %[[INSERTED_SLICE_3:.*]] = tensor.insert_slice %[[ARG2]] into %[[ARG0]][1] [3] [1] : tensor<3xf32> into tensor<8xf32>
// CHECK-NEXT: %[[CAST_4:.*]] = tensor.cast %[[INSERTED_SLICE_3]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[CAST]], %[[EXTRACTED_SLICE_0]], %[[INSERTED_SLICE]], %[[EXTRACTED_SLICE_2]], %[[CAST_4]] : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>
// CHECK-NEXT: }
func.func @windows(%t: tensor<8xf32>, %part: tensor<?xf32>, %a: tensor<3xf32>, %n: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>) {
  %three = arith.constant 3 : index
  %nine = arith.constant 9 : index
  %0 = tensor.extract_slice %t[%three] [%three] [1] : tensor<8xf32> to tensor<?xf32>
  %beyond = tensor.extract_slice %t[0] [%nine] [1] : tensor<8xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %part into %t[%n] [%three] [1] : tensor<?xf32> into tensor<8xf32>
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %2 = tensor.extract_slice %vague[1] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<2xf32>
  %4 = tensor.cast %a : tensor<3xf32> to tensor<?xf32>
  %5 = tensor.insert_slice %4 into %vague[1] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %0, %beyond, %1, %3, %5 : tensor<?xf32>, tensor<?xf32>, tensor<8xf32>, tensor<2xf32>, tensor<?xf32>
}

// CHECK-LABEL: func.func @writes(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<4xf32>, %[[ARG2:.*]]: vector<4xf32>, %[[ARG3:.*]]: index) -> (tensor<8xf32>, tensor<?xf32>) {
// CHECK-NEXT: %[[C0:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[EXTRACTED_SLICE:.*]] = tensor.extract_slice %[[ARG0]][2] [%[[ARG3]]] [1] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %[[TRANSFER_WRITE:.*]] = vector.transfer_write %[[ARG2]], %[[EXTRACTED_SLICE]][%[[C0]]] : vector<4xf32>, tensor<?xf32>
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[TRANSFER_WRITE]] into %[[ARG0]][2] [%[[ARG3]]] [1] : tensor<?xf32> into tensor<8xf32>
// CHECK-NEXT: %[[TRANSFER_WRITE_1:.*]] = vector.transfer_write %[[ARG2]], %[[ARG0]][%[[ARG3]]] : vector<4xf32>, tensor<8xf32>
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[TRANSFER_WRITE_1]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[INSERTED_SLICE]], %[[CAST]] : tensor<8xf32>, tensor<?xf32>
// CHECK-NEXT: }
func.func @writes(%t: tensor<8xf32>, %scratch: tensor<4xf32>, %v: vector<4xf32>, %n: index) -> (tensor<8xf32>, tensor<?xf32>) {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_write %v, %scratch[%zero] {in_bounds = [true]} : vector<4xf32>, tensor<4xf32>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %t[2] [%n] [1] : tensor<?xf32> into tensor<8xf32>
  %3 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %4 = vector.transfer_write %v, %3[%n] : vector<4xf32>, tensor<?xf32>
  return %2, %4 : tensor<8xf32>, tensor<?xf32>
}

// CHECK-LABEL: func.func @read_of_cast(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> vector<4xf32> {
// CHECK-NEXT: %[[TRANSFER_READ:.*]] = vector.transfer_read %[[ARG0]][%[[ARG2]]], %[[ARG1]] : tensor<8xf32>, vector<4xf32>
// CHECK-NEXT: return %[[TRANSFER_READ]] : vector<4xf32>
// CHECK-NEXT: }
func.func @read_of_cast(%t: tensor<8xf32>, %f: f32, %n: index) -> vector<4xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = vector.transfer_read %0[%n], %f : tensor<?xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: func.func @pad_types(
// CHECK-SAME: %[[ARG0:.*]]: tensor<4xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>) {
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ARG0]] : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %[[PADDED:.*]] = tensor.pad %[[ARG0]] low[2] high[1] {
// CHECK-NEXT: ^bb0(%[[ARG3:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG1]] : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<7xf32>
// CHECK-NEXT: %[[CAST_0:.*]] = tensor.cast %[[PADDED]] : tensor<7xf32> to tensor<?xf32>
// CHECK-NEXT: %[[PADDED_1:.*]] = tensor.pad %[[ARG0]] nofold low[0] high[0] {
// CHECK-NEXT: ^bb0(%[[ARG3_1:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG1]] : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<4xf32>
// CHECK-NEXT: %[[CAST_2:.*]] = tensor.cast %[[PADDED_1]] : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %[[PADDED_3:.*]] = tensor.pad %[[ARG0]] low[%[[ARG2]]] high[1] {
// CHECK-NEXT: ^bb0(%[[ARG3_2:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG1]] : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<9xf32>
// CHECK-NEXT: return %[[CAST]], %[[CAST_0]], %[[CAST_2]], %[[PADDED_3]] : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>
// CHECK-NEXT: }
func.func @pad_types(%t: tensor<4xf32>, %f: f32, %n: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>) {
  %zero = arith.constant 0 : index
  %two = arith.constant 2 : index
  %0 = tensor.pad %t low[%zero] high[0] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.pad %t low[%two] high[1] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.pad %vague nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<?xf32> to tensor<?xf32>
  %3 = tensor.pad %t low[%n] high[1] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<?xf32>
  %4 = tensor.cast %3 : tensor<?xf32> to tensor<9xf32>
  return %0, %1, %2, %4 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<9xf32>
}

// CHECK-LABEL: func.func @pad_twice(
// CHECK-SAME: %[[ARG0:.*]]: tensor<4xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> tensor<?xf32> {
// CHECK-NEXT: %[[APPLY:.*]] = affine.apply #map()[%[[ARG2]]]
// CHECK-NEXT: %[[PADDED:.*]] = tensor.pad %[[ARG0]] low[%[[APPLY]]] high[5] {
// CHECK-NEXT: ^bb0(%[[ARG3:.*]]: index):
// CHECK-NEXT: tensor.yield %[[ARG1]] : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[PADDED]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @pad_twice(%t: tensor<4xf32>, %f: f32, %n: index) -> tensor<?xf32> {
  %0 = tensor.pad %t low[1] high[2] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<4xf32> to tensor<7xf32>
  %1 = tensor.pad %0 low[%n] high[3] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<7xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: func.func @pad_rows_then_columns(
// CHECK-SAME: %[[ARG0:.*]]: tensor<20x30xf32>, %[[ARG1:.*]]: index, %[[ARG2:.*]]: index, %[[ARG3:.*]]: index, %[[ARG4:.*]]: index) -> tensor<6x7xf32> {
// CHECK-NEXT: %[[CST:.*]] = arith.constant 1.500000e+00 : f32
// CHECK-NEXT: %[[EXTRACTED_SLICE:.*]] = tensor.extract_slice %[[ARG0]][3, 5] [%[[ARG1]], %[[ARG2]]] [1, 1] : tensor<20x30xf32> to tensor<?x?xf32>
// CHECK-NEXT: %[[PADDED:.*]] = tensor.pad %[[EXTRACTED_SLICE]] low[0, 0] high[%[[ARG3]], %[[ARG4]]] {
// CHECK-NEXT: ^bb0(%[[ARG5:.*]]: index, %[[ARG6:.*]]: index):
// CHECK-NEXT: tensor.yield %[[CST]] : f32
// CHECK-NEXT: } : tensor<?x?xf32> to tensor<6x7xf32>
// CHECK-NEXT: return %[[PADDED]] : tensor<6x7xf32>
// CHECK-NEXT: }
func.func @pad_rows_then_columns(%t: tensor<20x30xf32>, %rows: index, %columns: index, %below: index, %right: index) -> tensor<6x7xf32> {
  %f = arith.constant 1.5 : f32
  %0 = tensor.extract_slice %t[3, 0] [%rows, 30] [1, 1] : tensor<20x30xf32> to tensor<?x30xf32>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] { ^bb0(%i: index, %j: index): tensor.yield %f : f32 } : tensor<?x30xf32> to tensor<6x30xf32>
  %2 = tensor.extract_slice %1[0, 5] [6, %columns] [1, 1] : tensor<6x30xf32> to tensor<6x?xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, %right] { ^bb0(%i: index, %j: index): tensor.yield %f : f32 } : tensor<6x?xf32> to tensor<6x7xf32>
  return %3 : tensor<6x7xf32>
}

// CHECK-LABEL: func.func @carried(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> tensor<?xf32> {
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[FOR:.*]] = scf.for %[[ARG3:.*]] = %[[C1]] to %[[ARG2]] step %[[C1]] iter_args(%[[ARG4:.*]] = %[[ARG0]]) -> (tensor<8xf32>) {
// CHECK-NEXT: %[[INSERTED:.*]] = tensor.insert %[[ARG1]] into %[[ARG4]][%[[ARG3]]] : tensor<8xf32>
// CHECK-NEXT: scf.yield %[[INSERTED]] : tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[FOR]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[CAST]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @carried(%t: tensor<8xf32>, %f: f32, %n: index) -> tensor<?xf32> {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.for %i = %n to %n step %n iter_args(%all = %vague) -> tensor<?xf32> {
    scf.yield %all : tensor<?xf32>
  }
  %one = arith.constant 1 : index
  %1 = scf.for %i = %one to %n step %one iter_args(%all = %0) -> tensor<?xf32> {
    %next = tensor.insert %f into %all[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: func.func @shared(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<?xf32>) -> (tensor<?xf32>, index) {
// CHECK-NEXT: %[[C8:.*]] = arith.constant 8 : index
// CHECK-NEXT: %[[FORALL:.*]] = scf.forall (%[[ARG2:.*]]) in (8) shared_outs(%[[ARG3:.*]] = %[[ARG0]]) -> (tensor<8xf32>) {
// CHECK-NEXT: %[[CAST_0:.*]] = tensor.cast %[[ARG1]] : tensor<?xf32> to tensor<1xf32>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %[[CAST_0]] into %[[ARG3]][%[[ARG2]]] [1] [1] : tensor<1xf32> into tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[FORALL]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %[[CAST]], %[[C8]] : tensor<?xf32>, index
// CHECK-NEXT: }
func.func @shared(%t: tensor<8xf32>, %part: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.forall (%i) in (8) shared_outs(%out = %vague) -> (tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [%one] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  %1 = tensor.dim %0, %zero : tensor<?xf32>
  return %0, %1 : tensor<?xf32>, index
}

// CHECK-LABEL: func.func @one_thread(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<2xf32>) -> tensor<8xf32> {
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[ARG1]] into %[[ARG0]][3] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %[[INSERTED_SLICE]] : tensor<8xf32>
// CHECK-NEXT: }
func.func @one_thread(%t: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) = (3) to (4) step (1) shared_outs(%out = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// The functions from here on keep a meaning that MLIR 22 changes.

// CHECK-LABEL: func.func @one_thread_with_two_updates(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: tensor<2xf32>) -> tensor<8xf32> {
// CHECK-NEXT: %[[INSERTED_SLICE:.*]] = tensor.insert_slice %[[ARG1]] into %[[ARG0]][0] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: %[[INSERTED_SLICE_0:.*]] = tensor.insert_slice %[[ARG1]] into %[[INSERTED_SLICE]][5] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %[[INSERTED_SLICE_0]] : tensor<8xf32>
// CHECK-NEXT: }
func.func @one_thread_with_two_updates(%t: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %part into %out[5] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: func.func @growing(
// CHECK-SAME: %[[ARG0:.*]]: tensor<8xf32>, %[[ARG1:.*]]: index) -> tensor<?xf32> {
// CHECK-NEXT: %[[C1:.*]] = arith.constant 1 : index
// CHECK-NEXT: %[[CAST:.*]] = tensor.cast %[[ARG0]] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %[[FOR:.*]] = scf.for %[[ARG2:.*]] = %[[C1]] to %[[ARG1]] step %[[C1]] iter_args(%[[ARG3:.*]] = %[[CAST]]) -> (tensor<?xf32>) {
// CHECK-NEXT: %[[CONCAT:.*]] = tensor.concat dim(0) %[[ARG3]], %[[ARG3]] : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: scf.yield %[[CONCAT]] : tensor<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return %[[FOR]] : tensor<?xf32>
// CHECK-NEXT: }
func.func @growing(%t: tensor<8xf32>, %n: index) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.for %i = %one to %n step %one iter_args(%all = %vague) -> tensor<?xf32> {
    %next = tensor.concat dim(0) %all, %all : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @generated_before_a_store(
// CHECK-SAME: %[[ARG0:.*]]: memref<4xf32>, %[[ARG1:.*]]: f32, %[[ARG2:.*]]: index) -> f32 {
// CHECK-NEXT: %[[GENERATED:.*]] = tensor.generate  {
// CHECK-NEXT: ^bb0(%[[ARG3:.*]]: index):
// CHECK-NEXT: %[[LOAD:.*]] = memref.load %[[ARG0]][%[[ARG3]]] : memref<4xf32>
// CHECK-NEXT: tensor.yield %[[LOAD]] : f32
// CHECK-NEXT: } : tensor<4xf32>
// CHECK-NEXT: memref.store %[[ARG1]], %[[ARG0]][%[[ARG2]]] : memref<4xf32>
// CHECK-NEXT: %[[EXTRACTED:.*]] = tensor.extract %[[GENERATED]][%[[ARG2]]] : tensor<4xf32>
// CHECK-NEXT: return %[[EXTRACTED]] : f32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @generated_before_a_store(%m: memref<4xf32>, %f: f32, %i: index) -> f32 {
  %0 = tensor.generate {
  ^bb0(%j: index):
    %old = memref.load %m[%j] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %f, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}
