// RUN: gpuir-opt %s --convert-vector-to-scf --mlir-print-local-scope | FileCheck %s
// RUN: gpuir-opt %s --convert-vector-to-scf=full-unroll --mlir-print-local-scope | FileCheck %s --check-prefix=UNROLLED

// CHECK-LABEL: func @rows
// CHECK: %alloca = memref.alloca() : memref<vector<2x4xf32>>
// CHECK-NEXT: %0 = vector.type_cast %alloca : memref<vector<2x4xf32>> to memref<2xvector<4xf32>>
// CHECK-NEXT: scf.for %arg3 = %c0 to %c2 step %c1 {
// CHECK-NEXT: %dim = memref.dim %arg0, %c0
// CHECK-NEXT: %2 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg3)[%arg1]
// CHECK-NEXT: %3 = arith.cmpi sgt, %dim, %2 : index
// CHECK: vector.transfer_read %arg0[%4, %arg1], %arg2 : memref<?x?xf32>, vector<4xf32>
// CHECK: } else {
// CHECK-NEXT: vector.broadcast %arg2 : f32 to vector<4xf32>
// UNROLLED-LABEL: func @rows
// UNROLLED-NOT: scf.for
// UNROLLED: vector.insert {{%[0-9]+}}, %0 [0] : vector<4xf32> into vector<2x4xf32>
// UNROLLED: [1] : vector<4xf32> into vector<2x4xf32>
func.func @rows(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x4xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf32>, vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// CHECK-LABEL: func @transposed
// CHECK: vector.transpose %arg2, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
// CHECK: memref.load {{%[0-9]+}}[%arg4] : memref<2xvector<4xi1>>
// CHECK-NEXT: vector.transfer_write
// UNROLLED-LABEL: func @transposed
// UNROLLED: vector.extract %arg3[1] : vector<4xi1> from vector<2x4xi1>
func.func @transposed(%m: memref<?x?xf32>, %i: index, %v: vector<4x2xf32>, %mask: vector<2x4xi1>) {
  vector.transfer_write %v, %m[%i, %i], %mask {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>}
    : vector<4x2xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: func @column
// CHECK: scf.for %arg3 = %c0 to %c4 step %c1 iter_args(%arg4 = %0) -> (vector<4xf32>) {
// CHECK: memref.load %arg0[%2, %arg1] : memref<?x?xf32>
// CHECK-NEXT: vector.insert %3, %arg4 [%arg3] : f32 into vector<4xf32>
func.func @column(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>}
    : memref<?x?xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: func @print
// CHECK: arith.extui %arg0 : vector<3xi1> to vector<3xi8>
// CHECK-NEXT: vector.print punctuation <open>
// CHECK: vector.print %1 : i8 punctuation <no_punctuation>
// CHECK: vector.print punctuation <comma>
// CHECK: vector.print punctuation <close>
func.func @print(%v: vector<3xi1>) {
  vector.print %v : vector<3xi1>
  return
}
