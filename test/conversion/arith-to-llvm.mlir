// RUN: gpuir-opt %s --convert-arith-to-llvm=index-bitwidth=32 | FileCheck %s

// CHECK-LABEL: func.func @flags(
// CHECK-NEXT: %0 = llvm.mul %arg0, %arg0 overflow<nuw> {tag} : i32
// CHECK-NEXT: %1 = llvm.fdiv %arg1, %arg1 {fastmathFlags = #llvm.fastmath<arcp, reassoc>} : f32
// CHECK-NEXT: %2 = llvm.intr.experimental.constrained.fptrunc %arg1 tonearest ignore : f32 to f16
// CHECK-NEXT: return %0, %1, %2 : i32, f32, f16
func.func @flags(%a: i32, %x: f32) -> (i32, f32, f16) {
  %0 = arith.muli %a, %a overflow<nuw> {tag} : i32
  %1 = arith.divf %x, %x fastmath<reassoc,arcp> : f32
  %2 = arith.truncf %x to_nearest_even : f32 to f16
  return %0, %1, %2 : i32, f32, f16
}

// CHECK-LABEL: func.func @widths(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: %1 = llvm.zext %0 : i32 to i64
// CHECK-NEXT: %2 = llvm.sext %arg1 : i16 to i32
// CHECK-NEXT: %3 = llvm.sext %arg1 : i16 to i32
// CHECK-NEXT: %4 = llvm.mul %2, %3 : i32
// CHECK-NEXT: %5 = llvm.trunc %4 : i32 to i16
// CHECK-NEXT: %6 = llvm.mlir.constant(16 : i32) : i32
// CHECK-NEXT: %7 = llvm.lshr %4, %6 : i32
// CHECK-NEXT: %8 = llvm.trunc %7 : i32 to i16
// CHECK-NEXT: return %1, %8 : i64, i16
func.func @widths(%i: index, %a: i16) -> (i64, i16) {
  %0 = arith.index_castui %i : index to i64
  %1:2 = arith.mulsi_extended %a, %a : i16
  return %0, %1#1 : i64, i16
}

// CHECK-LABEL: func.func @rows(
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : vector<2x4xf32> to !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %1 = llvm.mlir.poison : !llvm.array<2 x vector<4xi1>>
// CHECK-NEXT: %2 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %3 = llvm.extractvalue %0[0] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %4 = llvm.fcmp "uno" %2, %3 : vector<4xf32>
// CHECK-NEXT: %5 = llvm.insertvalue %4, %1[0] : !llvm.array<2 x vector<4xi1>>
// CHECK-NEXT: %6 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %7 = llvm.extractvalue %0[1] : !llvm.array<2 x vector<4xf32>>
// CHECK-NEXT: %8 = llvm.fcmp "uno" %6, %7 : vector<4xf32>
// CHECK-NEXT: %9 = llvm.insertvalue %8, %5[1] : !llvm.array<2 x vector<4xi1>>
// CHECK-NEXT: %10 = builtin.unrealized_conversion_cast %9 : !llvm.array<2 x vector<4xi1>> to vector<2x4xi1>
// CHECK-NEXT: return %10 : vector<2x4xi1>
func.func @rows(%v: vector<2x4xf32>) -> vector<2x4xi1> {
  %0 = arith.cmpf uno, %v, %v : vector<2x4xf32>
  return %0 : vector<2x4xi1>
}

// CHECK-LABEL: func.func @no_such_float(
// CHECK-NEXT: %0 = arith.addf %arg0, %arg0 : f8E5M2
// CHECK-NEXT: return %0 : f8E5M2
func.func @no_such_float(%x: f8E5M2) -> f8E5M2 {
  %0 = arith.addf %x, %x : f8E5M2
  return %0 : f8E5M2
}
