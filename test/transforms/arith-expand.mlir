// RUN: gpuir-opt %s --arith-expand=include-bf16 | FileCheck %s

// CHECK-LABEL: func.func @divide_up(
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: %0 = arith.divsi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.muli %0, %arg1 : i32
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %1 : i32
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %c0_i32 : i32
// CHECK-NEXT: %4 = arith.cmpi slt, %arg1, %c0_i32 : i32
// CHECK-NEXT: %5 = arith.cmpi eq, %3, %4 : i1
// CHECK-NEXT: %6 = arith.andi %2, %5 : i1
// CHECK-NEXT: %7 = arith.addi %0, %c1_i32 : i32
// CHECK-NEXT: %8 = arith.select %6, %7, %0 : i32
// CHECK-NEXT: return %8 : i32
func.func @divide_up(%n: i32, %m: i32) -> i32 {
  %0 = arith.ceildivsi %n, %m : i32
  return %0 : i32
}

// CHECK-LABEL: func.func @extremum(
// CHECK-NEXT: %0 = arith.cmpf ult, %arg0, %arg1 : f32
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.cmpf uno, %arg0, %arg0 : f32
// CHECK-NEXT: %3 = arith.select %2, %arg1, %1 : f32
// CHECK-NEXT: return %3 : f32
func.func @extremum(%x: f32, %y: f32) -> f32 {
  %0 = arith.minnumf %x, %y : f32
  return %0 : f32
}

// CHECK-LABEL: func.func @widen(
// CHECK-NEXT: %0 = arith.bitcast %arg0 : vector<2xbf16> to vector<2xi16>
// CHECK-NEXT: %1 = arith.extui %0 : vector<2xi16> to vector<2xi32>
// CHECK-NEXT: %cst = arith.constant dense<16> : vector<2xi32>
// CHECK-NEXT: %2 = arith.shli %1, %cst : vector<2xi32>
// CHECK-NEXT: %3 = arith.bitcast %2 : vector<2xi32> to vector<2xf32>
// CHECK-NEXT: return %3 : vector<2xf32>
func.func @widen(%x: vector<2xbf16>) -> vector<2xf32> {
  %0 = arith.extf %x : vector<2xbf16> to vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: func.func @scale(
// CHECK-NEXT: %0 = arith.truncf %arg1 : f16 to f8E8M0FNU
// CHECK-NEXT: %1 = arith.extf %0 : f8E8M0FNU to f32
// CHECK-NEXT: %2 = arith.extf %arg0 : f4E2M1FN to f32
// CHECK-NEXT: %3 = arith.mulf %2, %1 : f32
// CHECK-NEXT: return %3 : f32
func.func @scale(%x: f4E2M1FN, %scale: f16) -> f32 {
  %0 = arith.scaling_extf %x, %scale : f4E2M1FN, f16 to f32
  return %0 : f32
}
