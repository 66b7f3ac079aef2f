// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{operand type 'tensor<4x6xf32>' and result type 'tensor<5x6xf32>' are cast incompatible}}
  %0 = tensor.cast %a : tensor<4x6xf32> to tensor<5x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{operand type 'tensor<4x6xf32>' and result type 'tensor<4x6xi16>' are cast incompatible}}
  %0 = tensor.bitcast %a : tensor<4x6xf32> to tensor<4x6xi16>
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{concatenation dim must be less than the tensor rank}}
  %0 = tensor.concat dim(2) %a : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{result type 'tensor<9x6xf32>'does not match inferred shape 'tensor<8x6xf32>' static sizes}}
  %0 = tensor.concat dim(0) %a, %a : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<9x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %z: tensor<f32>) {
  // expected-error @below {{rank of concatenated inputs must match result rank}}
  %0 = tensor.concat dim(0) %a, %z : (tensor<4x6xf32>, tensor<f32>) -> tensor<8x6xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = tensor.empty(%i) : tensor<2xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.splat %f : tensor<?xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %i: index) {
  // expected-error @below {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %a[%i] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %i: index, %f: f32) {
  // expected-error @below {{incorrect number of indices}}
  %0 = tensor.insert %f into %a[%i] : tensor<4x6xf32>
  return
}

// -----

func.func @f(%i: index, %z: tensor<f32>) {
  // expected-error @below {{operand #0 must be non-0-ranked or unranked tensor, but got 'tensor<f32>'}}
  %0 = tensor.dim %z, %i : tensor<f32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  %0 = tensor.from_elements %f : tensor<?xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = tensor.from_elements %f : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{number of operands and types do not match: got 0 operands and 2 types}}
  %0 = tensor.from_elements : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected rank to be smaller or equal to the other rank.}}
  %0 = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<2x2x1xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected type to be 'tensor<2x2xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected element type to be 'f32'}}
  %0 = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<2x2xi32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 4 >= 4}}
  %0 = tensor.extract_slice %a[3, 0] [2, 2] [1, 1] : tensor<4x6xf32> to tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected 2 offset values, got 1}}
  %0 = tensor.extract_slice %a[0] [2] [1] : tensor<4x6xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %z: tensor<f32>) {
  // expected-error @below {{offset 0 is out-of-bounds: 4 >= 4}}
  %0 = tensor.insert_slice %z into %a[4, 0] [1, 1] [1, 1] : tensor<f32> into tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %z: tensor<f32>) {
  // expected-error @below {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %z into %a[0, 0] [1, 1] [1, 1] : tensor<f32> into tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims must be non-empty}}
  %0 = tensor.gather %a[%x] gather_dims([]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims overflow source rank}}
  %0 = tensor.gather %a[%x] gather_dims([0, 1, 2]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %a[%x] gather_dims([2]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{result type mismatch: expected 'tensor<3x1x6xf32>' or its rank-reduced variant 'tensor<3x6xf32>' (got: 'tensor<3x5xf32>')}}
  %0 = tensor.gather %a[%x] gather_dims([0]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{requires 'unique' attribute to be set}}
  %0 = tensor.scatter %a into %a[%x] scatter_dims([0]) : (tensor<4x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{scatter_dims value must be smaller than dest rank}}
  %0 = tensor.scatter %a into %a[%x] scatter_dims([2]) unique : (tensor<4x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{source type mismatch: expected 'tensor<3x1x6xf32>' or its rank-reduced variant 'tensor<3x6xf32>' (got: 'tensor<4x6xf32>')}}
  %0 = tensor.scatter %a into %a[%x] scatter_dims([0]) unique : (tensor<4x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %s: tensor<2xi32>) {
  // expected-error @below {{source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %a(%s) : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<5x5xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %s: tensor<2xi32>) {
  // expected-error @below {{length of shape operand differs from the result's tensor rank}}
  %0 = tensor.reshape %a(%s) : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<24xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 24}}
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<25xf32>
  return
}

// -----

func.func @f(%d: tensor<?x6xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.collapse_shape %d [[0, 1]] : tensor<?x6xf32> into tensor<12xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected collapsed type to be 'tensor<24xf32>', but got 'tensor<24xi32>'}}
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<24xi32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %a [[1, 0]] : tensor<4x6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected reassociation map #0 to have size equal to the expanded rank (2), but it is  1.}}
  %0 = tensor.collapse_shape %a [[0]] : tensor<4x6xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected reassociation map #0 to have size equal to the expanded rank (2), but it is  3.}}
  %0 = tensor.collapse_shape %a [[0, 1, 2]] : tensor<4x6xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected collapsed rank (1) to equal the number of reassociation maps (2).}}
  %0 = tensor.collapse_shape %a [[0], [1]] : tensor<4x6xf32> into tensor<24xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{reassociation indices must not be empty}}
  %0 = tensor.collapse_shape %a [[0, 1], []] : tensor<4x6xf32> into tensor<24x1xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected the expanded type, 'tensor<4x6xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<4x6x1xf32>'.}}
  %0 = tensor.collapse_shape %a [[0], [1], [2]] : tensor<4x6xf32> into tensor<4x6x1xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected number of static shape dims to be equal to the output rank (3) but found 2 inputs instead}}
  %0 = tensor.expand_shape %a [[0], [1, 2]] output_shape [4, 6] : tensor<4x6xf32> into tensor<4x2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{expected dimension 1 of collapsed type to be static value of 9}}
  %0 = tensor.expand_shape %a [[0], [1, 2]] output_shape [4, 3, 3] : tensor<4x6xf32> into tensor<4x3x3xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %i: index) {
  // expected-error @below {{expected dimension 1 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.expand_shape %a [[0], [1, 2]] output_shape [4, %i, 3] : tensor<4x6xf32> into tensor<4x?x3xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>) {
  // expected-error @below {{reassociation indices must not be empty}}
  %0 = tensor.expand_shape %a [[0, 1, 2], []] output_shape [4, 1, 1] : tensor<4x6xf32> into tensor<4x1x1xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{all body arguments must be index}}
  %0 = tensor.generate { ^bb0(%j: i32): tensor.yield %f : f32 } : tensor<2xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.generate { ^bb0(%j: index): tensor.yield %f : f32 } : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate { ^bb0(%j: index): tensor.yield %i : index } : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires a single operand}}
  %0 = tensor.generate { ^bb0(%j: index): } : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %f: f32) {
  // expected-error @below {{specified type 'tensor<5xf32>' does not match the inferred type 'tensor<5x7xf32>'}}
  %0 = tensor.pad %a low[1, 1] high[0, 0] { ^bb0(%j: index, %k: index): tensor.yield %f : f32 } : tensor<4x6xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%a: tensor<4x6xf32>, %f: f32) {
  // expected-error @below {{expected block argument 2 to be an index}}
  %0 = tensor.pad %a low[1, 1] high[0, 0] { ^bb0(%j: index, %k: i32): tensor.yield %f : f32 } : tensor<4x6xf32> to tensor<5x7xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{expects parent op to be one of 'tensor.generate, tensor.pad'}}
  tensor.yield %f : f32
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %t) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
      // expected-error @below {{may only insert into an output block argument}}
      tensor.parallel_insert_slice %out into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}
