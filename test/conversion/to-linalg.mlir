// RUN: gpuir-opt %s --convert-elementwise-to-linalg --convert-tensor-to-linalg --verify-results | FileCheck %s

// CHECK-LABEL: @elementwise(
// CHECK: linalg.generic {{.*}} outs(%arg0 : tensor<?xi32>)
// CHECK: arith.muli %in, %in_{{.*}} : i32
// CHECK: %[[EMPTY:.*]] = tensor.empty(%{{.*}}) : tensor<?xi1>
// CHECK-NEXT: linalg.generic {{.*}} outs(%[[EMPTY]]
// CHECK: arith.cmpi slt, %in, %in_{{.*}} : i32
func.func @elementwise(%t: tensor<?xi32>) -> tensor<?xi1> {
  %0 = arith.muli %t, %t : tensor<?xi32>
  %1 = arith.cmpi slt, %0, %t : tensor<?xi32>
  return %1 : tensor<?xi1>
}

// CHECK-LABEL: @pads(
// CHECK: %[[FILLED:.*]] = linalg.fill ins(%arg1
// CHECK-NEXT: tensor.insert_slice %arg0 into %[[FILLED]][1] [2] [1]
// CHECK: %[[COUNTED:.*]] = tensor.generate
// CHECK: tensor.insert_slice %arg0 into %[[COUNTED]][0] [2] [1]
func.func @pads(%t: tensor<2xi32>, %x: i32) -> (tensor<5xi32>, tensor<4xi32>) {
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<5xi32>
  %1 = tensor.pad %t low[0] high[2] {
  ^bb0(%i: index):
    %number = arith.index_cast %i : index to i32
    tensor.yield %number : i32
  } : tensor<2xi32> to tensor<4xi32>
  return %0, %1 : tensor<5xi32>, tensor<4xi32>
}
