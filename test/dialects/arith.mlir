// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

// CHECK-LABEL: func.func @integers(
// CHECK-NEXT: %c-3_i32 = arith.constant -3 : i32
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.addi %arg0, %c-3_i32 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = arith.shrsi %arg1, %arg1 exact : vector<4xi8>
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
// CHECK-NEXT: %2 = arith.cmpi ult, %arg1, %arg1 : vector<4xi8>
// CHECK-NEXT: %3 = arith.select %2, %arg1, %1 : vector<4xi1>, vector<4xi8>
// CHECK-NEXT: %4 = arith.select %true, %arg1, %1 {tag} : vector<4xi8>
// CHECK-NEXT: %5 = arith.index_castui %arg0 : i32 to index
// CHECK-NEXT: return
func.func @integers(%a: i32, %v: vector<4xi8>) {
  %0 = arith.constant -3 : i32
  %1 = arith.constant true
  %2 = arith.addi %a, %0 overflow<nuw, nsw> : i32
  %3 = arith.shrsi %v, %v exact : vector<4xi8>
  %4:2 = arith.addui_extended %a, %a : i32, i1
  %5:2 = arith.mulsi_extended %a, %a : i32
  %6 = arith.cmpi ult, %v, %v : vector<4xi8>
  %7 = arith.select %6, %v, %3 : vector<4xi1>, vector<4xi8>
  %8 = arith.select %1, %v, %3 {tag} : vector<4xi8>
  %9 = arith.index_castui %a : i32 to index
  return
}

// CHECK-LABEL: func.func @floats(
// CHECK-NEXT: %0 = arith.mulf %arg0, %arg0 fastmath<nnan,nsz> : f32
// CHECK-NEXT: %1 = arith.negf %arg0 : f32
// CHECK-NEXT: %2 = arith.cmpf une, %arg0, %0 fastmath<fast> : f32
// CHECK-NEXT: %3 = arith.truncf %arg0 toward_zero : f32 to bf16
// CHECK-NEXT: %4 = arith.scaling_truncf %arg0, %arg1 : f32, f8E8M0FNU to f4E2M1FN
// CHECK-NEXT: return
func.func @floats(%x: f32, %scale: f8E8M0FNU) {
  %0 = arith.mulf %x, %x fastmath<nsz,nnan> : f32
  %1 = arith.negf %x fastmath<none> : f32
  %2 = arith.cmpf une, %x, %0 fastmath<fast> : f32
  %3 = arith.truncf %x toward_zero : f32 to bf16
  %4 = arith.scaling_truncf %x, %scale : f32, f8E8M0FNU to f4E2M1FN
  return
}
