// What a rewrite cannot prove, it leaves out or alone.
// RUN: gpuir-opt %s --canonicalize=region-simplify=aggressive --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// 90 + 90 wraps, although neither addition does for a low enough %x.
// CHECK-LABEL: @merged_constants
// CHECK: arith.addi %arg0, %c-76_i8 : i8
func.func @merged_constants(%x: i8) -> i8 {
  %c = arith.constant 90 : i8
  %0 = arith.addi %x, %c overflow<nsw> : i8
  %1 = arith.addi %0, %c overflow<nsw> : i8
  return %1 : i8
}

// CHECK-LABEL: @rounded_twice
// CHECK: arith.sitofp %arg0 : i64 to f32
// CHECK: arith.truncf
func.func @rounded_twice(%x: i64) -> bf16 {
  %0 = arith.sitofp %x : i64 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// CHECK-LABEL: @masked_unit_dimension
// CHECK: arith.select %{{.*}}, %{{.*}}, %arg1
func.func @masked_unit_dimension(%v: vector<2x1xi32>, %start: vector<2xi32>, %m: vector<2x1xi1>) -> vector<2xi32> {
  %0 = vector.mask %m { vector.multi_reduction <add>, %v, %start [1] : vector<2x1xi32> to vector<2xi32> }
      : vector<2x1xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}

// CHECK-LABEL: @scalable_constant
// CHECK: vector.insert
func.func @scalable_constant() -> vector<[2]xi32> {
  %zeros = arith.constant dense<0> : vector<[2]xi32>
  %one = arith.constant 1 : i32
  %0 = vector.insert %one, %zeros[1] : i32 into vector<[2]xi32>
  return %0 : vector<[2]xi32>
}

// CHECK-LABEL: @constant_location
// CHECK-NEXT: arith.constant 5 : i32 loc("five")
func.func @constant_location(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  %five = arith.constant 5 : i32 loc("five")
  %sum = arith.addi %square, %five : i32
  return %sum : i32
}

// An llvm branch cannot pass an index.
// CHECK-LABEL: @unmerged
// CHECK: llvm.cond_br %arg0, ^bb1, ^bb2
func.func @unmerged(%which: i1, %a: index, %b: index) -> index {
  llvm.cond_br %which, ^first, ^second
^first:
  return %a : index
^second:
  return %b : index
}
