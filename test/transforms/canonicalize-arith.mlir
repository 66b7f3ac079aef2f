// RUN: gpuir-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %cst = arith.constant 2.550000e+02 : f32
// CHECK-NEXT: %cst_0 = arith.constant dense<[true, false]> : vector<2xi1>
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c-19_i8 = arith.constant -19 : i8
// CHECK-NEXT: %c36_i8 = arith.constant 36 : i8
// CHECK-NEXT: %0 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: return %c-19_i8, %c36_i8, %0, %cst_0, %cst : i8, i8, i8, vector<2xi1>, f32
func.func @constants() -> (i8, i8, i8, vector<2xi1>, f32) {
  %least = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %seven = arith.constant 7 : i8
  %0 = arith.floordivsi %least, %seven : i8
  %1 = arith.divui %minus_one, %seven : i8
  %overflows = arith.divsi %least, %minus_one : i8
  %a = arith.constant dense<[1, -1]> : vector<2xi8>
  %b = arith.constant dense<2> : vector<2xi8>
  %2 = arith.cmpi ult, %a, %b : vector<2xi8>
  %3 = arith.uitofp %minus_one : i8 to f32
  return %0, %1, %overflows, %2, %3 : i8, i8, i8, vector<2xi1>, f32
}

// CHECK-LABEL: func.func @sums(
// CHECK-NEXT: %c7_i32 = arith.constant 7 : i32
// CHECK-NEXT: %0 = arith.subi %c7_i32, %arg0 overflow<nsw> : i32
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.subi %arg0, %1 : i32
// CHECK-NEXT: return %0, %arg0, %2 : i32, i32, i32
func.func @sums(%x: i32, %y: i32) -> (i32, i32, i32) {
  %three = arith.constant 3 : i32
  %ten = arith.constant 10 : i32
  %0 = arith.addi %three, %x overflow<nsw, nuw> : i32
  %1 = arith.subi %ten, %0 overflow<nsw> : i32
  %2 = arith.subi %x, %y : i32
  %3 = arith.addi %2, %y : i32
  %stays = arith.subi %x, %2 : i32
  return %1, %3, %stays : i32, i32, i32
}

// CHECK-LABEL: func.func @casts(
// CHECK-NEXT: %c2_i8 = arith.constant 2 : i8
// CHECK-NEXT: %0 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %1 = arith.cmpi sle, %arg0, %c2_i8 : i8
// CHECK-NEXT: return %0, %arg1, %1 : i16, f32, i1
func.func @casts(%x: i8, %y: f32) -> (i16, f32, i1) {
  %0 = arith.extsi %x : i8 to i64
  %1 = arith.trunci %0 : i64 to i16
  %2 = arith.bitcast %y : f32 to f32
  %3 = arith.sitofp %x : i8 to f32
  %bound = arith.constant 2.5 : f32
  %4 = arith.cmpf olt, %3, %bound : f32
  return %1, %2, %4 : i16, f32, i1
}

// CHECK-LABEL: func.func @math(
// CHECK-NEXT: %cst = arith.constant -1.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 3.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: %c27_i32 = arith.constant 27 : i32
// CHECK-NEXT: %0 = math.log %cst : f32
// CHECK-NEXT: return %cst_0, %cst_1, %c27_i32, %0 : f32, f16, i32, f32
func.func @math() -> (f32, f16, i32, f32) {
  %nine = arith.constant 9.0 : f32
  %half = arith.constant 2.5 : f16
  %three = arith.constant 3 : i32
  %negative = arith.constant -1.0 : f32
  %0 = math.sqrt %nine : f32
  %1 = math.roundeven %half : f16
  %2 = math.ipowi %three, %three : i32
  %stays = math.log %negative : f32
  return %0, %1, %2, %stays : f32, f16, i32, f32
}

// CHECK-LABEL: func.func @index_of_either_width(
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx2 = index.constant 2
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx4 = index.constant 4
// CHECK-NEXT: %0 = index.add %arg0, %idx4
// CHECK-NEXT: %1 = index.divu %idx4294967296, %idx2
// CHECK-NEXT: return %0, %1, %true : index, index, i1
func.func @index_of_either_width(%i: index) -> (index, index, i1) {
  %two = index.constant 2
  %wide = index.constant 4294967296
  %0 = index.add %i, %two
  %1 = index.add %0, %two
  %stays = index.divu %wide, %two
  %2 = index.minu %i, %two
  %3 = index.cmp ule(%2, %two)
  return %1, %stays, %3 : index, index, i1
}
