// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<4x8xf32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{operand #1 has shape's dimension #0 to be 8, but found 4}}
  linalg.matmul ins(%a, %q : tensor<4x8xf32>, tensor<4x4xf32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{to be greater than or equal to 7, but found 4}}
  linalg.conv_1d ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%q: tensor<4x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{expected operand #0 rank (1) to match the result rank of indexing_map (2)}}
  linalg.copy ins(%v : tensor<4xf32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%q : tensor<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @f(%q: tensor<4x4xf32>) {
  // expected-error @below {{expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.copy ins(%q : tensor<4x4xf32>) outs(%q : tensor<4x4xf32>)
  return
}

// -----

func.func @f(%i: tensor<4x4xi32>) {
  // expected-error @below {{unsupported non numeric type}}
  linalg.exp ins(%i : tensor<4x4xi32>) outs(%i : tensor<4x4xi32>) -> tensor<4x4xi32>
  return
}

// -----

func.func @f(%i: tensor<4x4xi32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{got 'f32' and 'i32'}}
  linalg.add ins(%q, %i : tensor<4x4xf32>, tensor<4x4xi32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%d: f64, %q: tensor<4x4xf32>) {
  // expected-error @below {{expected fill value type ('f64') to match output element type ('f32')}}
  linalg.fill ins(%d : f64) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%p: tensor<2x8x3xf32>) {
  // expected-error @below {{64-bit signless int elements attribute of shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%p, %p : tensor<2x8x3xf32>, tensor<2x8x3xf32>) outs(%p : tensor<2x8x3xf32>) -> tensor<2x8x3xf32>
  return
}

// -----

func.func @f(%q: tensor<4x4xf32>) {
  // expected-error @below {{Unexpected dim expression in map result.}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%q, %q : tensor<4x4xf32>, tensor<4x4xf32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%q: tensor<4x4xf32>) {
  // expected-error @below {{do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m, n)>] ins(%q, %q : tensor<4x4xf32>, tensor<4x4xf32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{invalid indexing maps are non-invertible}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, i)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%d: f64, %m: memref<4x4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x4xf32>) {
  ^bb0(%x: f32):
    // expected-error @below {{type of yield operand 1 ('f64') doesn't match}}
    linalg.yield %d : f64
  }
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%m : memref<4x4xf32>) {
  ^bb0(%x: f32):
    // expected-error @below {{expected dim (2) to be lower than the number of loops (2)}}
    %0 = linalg.index 2 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{expected shape of input (4, 8) to match shape of output (4, 4)}}
  linalg.map { math.exp } ins(%a : tensor<4x8xf32>) outs(%q : tensor<4x4xf32>)
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{init dimensions [4] doesn't match input dimensions after reduction [8]}}
  linalg.reduce { arith.addf } ins(%a : tensor<4x8xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%q: tensor<4x4xf32>) {
  // expected-error @below {{permutation is not valid}}
  linalg.transpose ins(%q : tensor<4x4xf32>) outs(%q : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{input dim 0 should match init dim 1. input: 4, init: 8}}
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : tensor<4x8xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{incompatible output shape}}
  linalg.softmax dimension(0) ins(%a : tensor<4x8xf32>) outs(%q : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: tensor<4x8xf32>, %p: tensor<2x8x3xf32>) {
  // expected-error @below {{Only full tiles are supported}}
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [3] into %p : tensor<4x8xf32> -> tensor<2x8x3xf32>
  return
}

// -----

func.func @f(%p: tensor<2x8x3xf32>, %q: tensor<4x4xf32>) {
  // expected-error @below {{for the packed domain value}}
  linalg.unpack %p inner_dims_pos = [0] inner_tiles = [3] into %q : tensor<2x8x3xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%f: tensor<1x2x3x1xf32>) {
  // expected-error @below {{expect filter height either equals to r or 1}}
  linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<1x2x3x1xf32>) outs(%f : tensor<1x2x3x1xf32>) -> tensor<1x2x3x1xf32>
  return
}
