// With no dimension to reduce, the accumulator still counts. MLIR folds this to its source.
// RUN: gpuir-opt %s --canonicalize --lower-vector-multi-reduction --verify-results | grep arith.muli
func.func @none(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <mul>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}
