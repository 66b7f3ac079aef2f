// A pass that only folds affine ops shows what is a fold and what is a pattern.
// RUN: gpuir-opt %s --arith-expand | FileCheck %s

// CHECK:      %0 = affine.min #map()[%arg0]
// CHECK-NEXT: return %0, %arg1 : index, index
func.func @single_results(%a: index, %b: index) -> (index, index) {
  %symbol = affine.min affine_map<()[s0] -> (s0)>()[%a]
  %dimension = affine.max affine_map<(d0)[s0] -> (d0)>(%b)[%a]
  return %symbol, %dimension : index, index
}
