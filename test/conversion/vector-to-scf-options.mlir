// RUN: gpuir-opt %s --convert-vector-to-scf="lower-scalable" | FileCheck %s --check-prefix=SCALABLE
// RUN: gpuir-opt %s --convert-vector-to-scf="full-unroll target-rank=2" | FileCheck %s --check-prefix=PLANES
// RUN: gpuir-opt %s --convert-vector-to-scf="full-unroll lower-tensors" | FileCheck %s --check-prefix=TENSORS

// SCALABLE-LABEL: func.func @transposed
// SCALABLE:       %[[ROWS:.*]] = arith.muli %vscale, %c8
// SCALABLE-NEXT:  scf.for %[[ROW:.*]] = %c0 to %[[ROWS]] step %c1 {
// SCALABLE:       %[[PAIR:.*]] = vector.from_elements {{.*}} : vector<2xi16>
// SCALABLE-NEXT:  vector.transfer_write %[[PAIR]], %arg1
func.func @transposed(%columns: vector<2x[8]xi16>, %matrix: memref<?x?xi16>, %i: index) {
  %rows = vector.transpose %columns, [1, 0] : vector<2x[8]xi16> to vector<[8]x2xi16>
  vector.transfer_write %rows, %matrix[%i, %i] {in_bounds = [true, true]} : vector<[8]x2xi16>, memref<?x?xi16>
  return
}

// PLANES-LABEL:   func.func @cube
// PLANES-COUNT-2: vector.transfer_write {{.*}} : vector<3x4xf32>, memref<8x8x8xf32>
// PLANES-NEXT:    return
func.func @cube(%value: vector<2x3x4xf32>, %cube: memref<8x8x8xf32>, %i: index) {
  vector.transfer_write %value, %cube[%i, %i, %i] {in_bounds = [true, true, true]} : vector<2x3x4xf32>, memref<8x8x8xf32>
  return
}

// Only the rows that are left need the tensor's size.
// TENSORS-LABEL:   func.func @ragged_rows
// TENSORS-COUNT-2: vector.transfer_read {{.*}} : tensor<?x?xf32>, vector<4xf32>
// PLANES-LABEL:    func.func @ragged_rows
// PLANES-NEXT:     vector.transfer_read {{.*}} : tensor<?x?xf32>, vector<2x4xf32>
func.func @ragged_rows(%source: tensor<?x?xf32>, %i: index, %pad: f32) -> vector<2x4xf32> {
  %rows = vector.transfer_read %source[%i, %i], %pad {in_bounds = [true, false]} : tensor<?x?xf32>, vector<2x4xf32>
  return %rows : vector<2x4xf32>
}
