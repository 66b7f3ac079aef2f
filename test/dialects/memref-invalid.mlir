// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<6x8xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'nothing' does not reference a valid global memref}}
  %0 = memref.get_global @nothing : memref<2xi32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{operand type 'memref<6x8xf32>' and result type 'memref<?x9xf32>' are cast incompatible}}
  %0 = memref.cast %m : memref<6x8xf32> to memref<?x9xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 6 >= 6}}
  %0 = memref.subview %m[4, 0] [3, 8] [1, 1] : memref<6x8xf32> to memref<3x8xf32, strided<[8, 1], offset: 32>>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type to be 'memref<2x2xf32, strided<[8, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x2xf32>'}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<6x8xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected result type with stride = 2 instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [2] : memref<6x8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<2x2xf32, strided<[8, 1]>>) {
  // expected-error @below {{invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[8, 1]>> into memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{expected a permutation map}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<6x8xf32> to memref<6x6xf32>
  return
}

// -----

func.func @f(%m: memref<6x8xf32>, %i: index) {
  // expected-error @below {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[%i, %i], peek, locality<1>, data : memref<6x8xf32>
  return
}
