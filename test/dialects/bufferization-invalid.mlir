// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%d: tensor<?x6xf32>, %i: index) {
  // expected-error @below {{dynamic sizes not needed when copying a tensor}}
  %0 = bufferization.alloc_tensor(%i) copy(%d) : tensor<?x6xf32>
  return
}

// -----

func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{shapes do not match}}
  // expected-error @below {{failed to verify that specified tensor and buffer types match}}
  %0 = bufferization.to_tensor %m : memref<4x6xf32> to tensor<?x6xf32>
  return
}

// -----

func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{element types do not match}}
  // expected-error @below {{failed to verify that specified tensor and buffer types match}}
  %0 = bufferization.to_tensor %m : memref<4x6xf32> to tensor<4x6xi32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{operand #0 must be BufferLikeType instance, but got 'tensor<4x6xf32>'}}
  %0 = "bufferization.to_tensor"(%a) : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %m: memref<4x6xf32>) {
  // expected-error @below {{'writable' must be specified if and only if the destination is of memref type}}
  bufferization.materialize_in_destination %a in %m : (tensor<4x6xf32>, memref<4x6xf32>) -> ()
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{tensor 'dest' implies exactly one tensor result}}
  bufferization.materialize_in_destination %a in %a : (tensor<4x6xf32>, tensor<4x6xf32>) -> ()
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %d: tensor<?x6xf32>) {
  // expected-error @below {{result and 'dest' types must match}}
  %0 = bufferization.materialize_in_destination %a in %d : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %m: memref<4x6xf32>) {
  // expected-error @below {{memref 'dest' implies zero results}}
  %0 = bufferization.materialize_in_destination %a in writable %m : (tensor<4x6xf32>, memref<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{'restrict' is valid only for memref destinations}}
  %0 = bufferization.materialize_in_destination %a in restrict %a : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %u: tensor<*xf32>) {
  // expected-error @below {{source/destination shapes are incompatible}}
  %0 = bufferization.materialize_in_destination %a in %u : (tensor<4x6xf32>, tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %z: tensor<f32>) {
  // expected-error @below {{rank mismatch between source and destination shape}}
  %0 = bufferization.materialize_in_destination %a in %z : (tensor<4x6xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%m: memref<4x6xf32>, %c: i1) {
  // expected-error @below {{must have the same number of conditions as memrefs to deallocate}}
  bufferization.dealloc (%m, %m : memref<4x6xf32>, memref<4x6xf32>) if (%c)
  return
}

// -----

func.func @f(%m: memref<4x6xf32>) {
  // expected-error @below {{must have the same number of updated conditions (results) as retained operands}}
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<4x6xf32>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute 'bufferization.manual_deallocation' can be used only on ops that have an allocation and/or free side effect}}
  %0 = arith.constant {bufferization.manual_deallocation} 1 : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute '"bufferization.other"' not supported as an op attribute by the bufferization dialect}}
  %0 = arith.constant {bufferization.other} 1 : i32
  return
}

// -----

// expected-error @below {{'bufferization.writable' is expected to be a boolean attribute}}
func.func @f(%a: tensor<4x6xf32> {bufferization.writable = 1}) {
  return
}

// -----

// expected-error @below {{'bufferization.access' is expected to be a string attribute}}
func.func @f(%a: tensor<4x6xf32> {bufferization.access = 1}) {
  return
}

// -----

// expected-error @below {{invalid value for 'bufferization.access'}}
func.func @f(%a: tensor<4x6xf32> {bufferization.access = "x"}) {
  return
}

// -----

// expected-error @below {{'bufferization.buffer_layout' is expected to be a memref layout attribute}}
func.func @f(%a: tensor<4x6xf32> {bufferization.buffer_layout = 1}) {
  return
}

// -----

// expected-error @below {{attribute 'bufferization.other' not supported as a region arg attribute by the bufferization dialect}}
func.func @f(%a: tensor<4x6xf32> {bufferization.other}) {
  return
}

// -----

// expected-error @below {{'bufferization.writable' is invalid on external functions}}
func.func private @f(tensor<4x6xf32> {bufferization.writable = true})
