// RUN: gpuir-opt %s --canonicalize --allow-unregistered-dialect --split-input-file | FileCheck %s

// The product feeds only itself, whereas the count decides when the loop ends.
// CHECK-LABEL: func.func @round_a_loop
// CHECK-NEXT:  cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT:  ^bb1(%0: i32):
// CHECK-NEXT:  %1 = arith.addi %0, %arg0 : i32
// CHECK-NEXT:  %2 = arith.cmpi slt, %1, %arg1 : i32
// CHECK-NEXT:  cf.cond_br %2, ^bb1(%1 : i32), ^bb2
func.func @round_a_loop(%step: i32, %end: i32) {
  cf.br ^loop(%step, %end : i32, i32)
^loop(%count: i32, %product: i32):
  %next = arith.addi %count, %step : i32
  %grown = arith.muli %product, %next : i32
  %again = arith.cmpi slt, %next, %end : i32
  cf.cond_br %again, ^loop(%next, %grown : i32, i32), ^done
^done:
  return
}

// -----

// CHECK-LABEL: func.func @needed_through_a_second_result
// CHECK:       ^bb1(%0: i32):
// CHECK-NEXT:  %low, %high = arith.mului_extended %0, %arg0 : i32
// CHECK-NEXT:  "test.use"(%high)
// CHECK-NEXT:  cf.br ^bb1(%low : i32)
func.func @needed_through_a_second_result(%start: i32) {
  cf.br ^loop(%start : i32)
^loop(%value: i32):
  %low, %high = arith.mului_extended %value, %start : i32
  "test.use"(%high) : (i32) -> ()
  cf.br ^loop(%low : i32)
}

// -----

// CHECK-LABEL: module @round_a_graph_region {
// CHECK-NEXT:  }
module @round_a_graph_region {
  %a = math.sin %b : f32
  %b = math.cos %a : f32
}
