// RUN: gpuir-opt %s --lower-vector-multi-reduction --verify-results | FileCheck %s --check-prefixes=CHECK,PARALLEL --implicit-check-not=multi_reduction
// RUN: gpuir-opt %s --lower-vector-multi-reduction=lowering-strategy=inner-reduction --verify-results | FileCheck %s --check-prefixes=CHECK,ROWS --implicit-check-not=multi_reduction

// CHECK-LABEL: @middle(
// PARALLEL: vector.transpose %arg0, [1, 0, 2]
// PARALLEL-COUNT-3: arith.maxsi {{.*}} : vector<4xi32>
// ROWS: vector.transpose %arg0, [0, 2, 1]
// ROWS-COUNT-4: vector.reduction <maxsi>, {{.*}} : vector<3xi32> into i32
func.func @middle(%v: vector<2x3x2xi32>, %acc: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.multi_reduction <maxsi>, %v, %acc [1] : vector<2x3x2xi32> to vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

// CHECK-LABEL: @masked_to_scalar(
// PARALLEL-COUNT-4: arith.select
// ROWS: vector.mask %{{.*}} { vector.reduction <mul>, {{.*}} : vector<4xi16> into i16 }
func.func @masked_to_scalar(%v: vector<2x2xi16>, %acc: i16, %mask: vector<2x2xi1>) -> i16 {
  %0 = vector.mask %mask { vector.multi_reduction <mul>, %v, %acc [1, 0] : vector<2x2xi16> to i16 } : vector<2x2xi1> -> i16
  return %0 : i16
}

// CHECK-LABEL: @no_dimension(
// CHECK-NEXT: arith.addi %arg0, %arg1
func.func @no_dimension(%v: vector<2x2xi32>, %acc: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<2x2xi32> to vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

// A scalable dimension is never the one that is unrolled.
// CHECK-LABEL: @scalable(
// CHECK-COUNT-2: vector.reduction <add>, {{.*}} : vector<[4]xf32> into f32
// CHECK-COUNT-2: arith.addf {{.*}} : vector<[4]xf32>
func.func @scalable(%v: vector<2x[4]xf32>, %rows: vector<2xf32>, %columns: vector<[4]xf32>) -> (vector<2xf32>, vector<[4]xf32>) {
  %0 = vector.multi_reduction <add>, %v, %rows [1] : vector<2x[4]xf32> to vector<2xf32>
  %1 = vector.multi_reduction <add>, %v, %columns [0] : vector<2x[4]xf32> to vector<[4]xf32>
  return %0, %1 : vector<2xf32>, vector<[4]xf32>
}
