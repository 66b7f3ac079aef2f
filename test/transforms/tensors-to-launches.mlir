// RUN: gpuir-opt %s --gpu-tensors-to-launches-pipeline --split-input-file --verify-diagnostics | FileCheck %s
// RUN: sed '/^\/\/ -----/q' %s | gpuir-opt --gpu-tensors-to-launches-pipeline --verify-results -o /dev/null
!row = tensor<4xi32>

// Elementwise ops share a kernel, and the argument is only sent.
// CHECK-LABEL: @fused(
// CHECK: gpu.memcpy %{{.*}}, %arg0
// CHECK: gpu.launch
// CHECK: arith.muli %{{.*}} : i32
// CHECK-NEXT: arith.addi %{{.*}} : i32
// CHECK-NOT: gpu.launch
// CHECK: gpu.memcpy %[[RESULT:alloc[_0-9]*]],
// CHECK: return %[[RESULT]]
func.func @fused(%t: !row) -> !row {
  %0 = arith.muli %t, %t : !row
  %1 = arith.addi %0, %t : !row
  return %1 : !row
}

// CHECK-LABEL: @kept(
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.copy %arg0, %alloc
// CHECK-NEXT: memref.store %arg2, %alloc
func.func @kept(%t: !row, %i: index, %x: i32) -> !row {
  %0 = tensor.insert %x into %t[%i] : !row
  return %0 : !row
}

// CHECK-LABEL: @given_up(
// CHECK-NEXT: memref.store %arg2, %arg0
func.func @given_up(%t: !row {bufferization.writable = true}, %i: index, %x: i32) -> !row {
  %0 = tensor.insert %x into %t[%i] : !row
  return %0 : !row
}

// What is on the device is copied there, and only the result comes back.
// CHECK-LABEL: @joined(
// CHECK-NOT: memref.copy
// CHECK: gpu.memcpy %{{.*}}, %arg0
// CHECK-NOT: {{memref.copy|gpu.memcpy}}
// CHECK: gpu.memcpy %{{.*}} : memref<8xi32>, memref<8xi32>
// CHECK-NOT: {{memref.copy|gpu.memcpy}}
// CHECK: return
func.func @joined(%t: !row) -> tensor<8xi32> {
  %0 = arith.muli %t, %t : !row
  %1 = tensor.concat dim(0) %0, %t : (!row, !row) -> tensor<8xi32>
  return %1 : tensor<8xi32>
}

// The device's own memory is used where it lies.
// CHECK-LABEL: @resident(
// CHECK-COUNT-2: gpu.memcpy
// CHECK-NOT: {{memref.copy|gpu.memcpy}}
// CHECK: return
func.func @resident(%m: memref<4xi32>) {
  %device = gpu.alloc () : memref<4xi32>
  gpu.memcpy %device, %m : memref<4xi32>, memref<4xi32>
  %t = bufferization.to_tensor %device restrict : memref<4xi32> to !row
  %0 = arith.muli %t, %t : !row
  bufferization.materialize_in_destination %0 in writable %device : (!row, memref<4xi32>) -> ()
  gpu.memcpy %m, %device : memref<4xi32>, memref<4xi32>
  gpu.dealloc %device : memref<4xi32>
  return
}

// -----

// expected-error @below {{the buffers of this function's tensors cannot be freed}}
func.func @taken_over(%x: i32, %i: index) -> i32 {
  %t = tensor.from_elements %x, %x : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  %0 = memref.load %m[%i] : memref<2xi32>
  // expected-note @below {{this may free the buffer of a tensor}}
  memref.dealloc %m : memref<2xi32>
  return %0 : i32
}

// -----

// expected-error @+2 {{the buffers of this function's tensors cannot be freed}}
// expected-note @below {{Only structured control-flow loops are supported}}
func.func @branches_back(%x: i32, %i: index) -> i32 {
  cf.br ^again(%x : i32)
^again(%y: i32):
  %t = tensor.from_elements %x, %y : tensor<2xi32>
  %0 = tensor.extract %t[%i] : tensor<2xi32>
  %more = arith.cmpi slt, %0, %x : i32
  cf.cond_br %more, ^again(%0 : i32), ^end
^end:
  return %0 : i32
}

// -----

// CHECK-LABEL: @switches(
// CHECK: memref.alloc
// CHECK-NOT: cf.switch
// CHECK: memref.dealloc
func.func @switches(%x: i32, %i: index) -> i32 {
  %t = tensor.from_elements %x, %x : tensor<2xi32>
  cf.switch %x : i32, [default: ^end(%x : i32), 1: ^read, 5: ^read]
^read:
  %0 = tensor.extract %t[%i] : tensor<2xi32>
  cf.br ^end(%0 : i32)
^end(%y: i32):
  return %y : i32
}

// -----

func.func @in_kernel(%t: tensor<4xi32>, %n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @below {{is in a kernel, but uses a tensor that lies in the host's memory}}
    %0 = tensor.extract %t[%g] : tensor<4xi32>
    gpu.printf "%d", %0 : i32
    gpu.terminator
  }
  return
}

// -----

// Printing writes nothing.
// CHECK-LABEL: @prints(
// CHECK-NOT: memref.copy
// CHECK-COUNT-2: call @printMemrefF32
func.func @prints(%t: tensor<4xf32>) {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%0) : (tensor<*xf32>) -> ()
  call @printMemrefF32(%0) : (tensor<*xf32>) -> ()
  return
}
func.func private @printMemrefF32(tensor<*xf32>)
