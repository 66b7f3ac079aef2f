// RUN: gpuir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// Each way in which a builtin type can be malformed.

// expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
"test.op"() {a = i99999999} : () -> ()

// -----

// expected-error @+1 {{invalid element type for complex}}
"test.op"() {a = complex<index>} : () -> ()

// -----

// expected-error @+1 {{expected '<' in complex type}}
"test.op"() {a = complex f32} : () -> ()

// -----

// expected-error @+1 {{expected '>' in tuple type}}
"test.op"() {a = tuple<i32 i32>} : () -> ()

// -----

// expected-error @+1 {{expected '->' in function type}}
"test.op"() {a = (i32) i32} : () -> ()

// -----

// expected-error @+1 {{expected ')'}}
"test.op"() {a = (i32 -> i32} : () -> ()

// -----

// expected-error @+1 {{expected non-function type}}
"test.op"() {a = () -> 3} : () -> ()

// -----

// expected-error @+1 {{expected 'x' in dimension list}}
"test.op"() {a = vector<4f32>} : () -> ()

// -----

// expected-error @+1 {{missing ']' closing scalable dimension}}
"test.op"() {a = vector<[4xf32>} : () -> ()

// -----

// expected-error @+1 {{vector types must have positive constant sizes but got 2, 0}}
"test.op"() {a = vector<2x0xf32>} : () -> ()

// -----

// expected-error @+1 {{failed to verify 'elementType'}}
"test.op"() {a = vector<4xnone>} : () -> ()

// -----

// expected-error @+1 {{invalid dimension}}
"test.op"() {a = tensor<99999999999999999999xf32>} : () -> ()

// -----

// expected-error @+1 {{invalid tensor element type}}
"test.op"() {a = tensor<4xnone>} : () -> ()

// -----

// expected-error @+1 {{cannot apply encoding to unranked tensor}}
"test.op"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error @+1 {{invalid memref element type}}
"test.op"() {a = memref<4xtensor<f32>>} : () -> ()

// -----

// expected-error @+1 {{expected ',' or '>' in memref type}}
"test.op"() {a = memref<4xf32 1>} : () -> ()

// -----

// expected-error @+1 {{multiple memory spaces specified in memref type}}
"test.op"() {a = memref<4xf32, 1, 2>} : () -> ()

// -----

// expected-error @+1 {{expected memory space to be last in memref type}}
"test.op"() {a = memref<4xf32, 1, strided<[1]>>} : () -> ()

// -----

// expected-error @+1 {{cannot have affine map for unranked memref type}}
"test.op"() {a = memref<*xf32, strided<[]>>} : () -> ()

// -----

// expected-error @+1 {{expected the number of strides to match the rank}}
"test.op"() {a = memref<4xf32, strided<[1, 1]>>} : () -> ()

// -----

// expected-error @+1 {{memref layout mismatch between rank and affine map: 1 != 2}}
"test.op"() {a = memref<4xf32, affine_map<(i, j) -> (i)>>} : () -> ()

// -----

// expected-error @+1 {{unsupported memory space Attribute}}
"test.op"() {a = memref<4xf32, [1]>} : () -> ()

// -----

// expected-error @+1 {{undefined symbol alias id 'missing'}}
"test.op"() {a = !missing} : () -> ()

// -----

// expected-error @+1 {{unbalanced '(' character in pretty dialect name}}
"test.op"() {a = !other.list<(>} : () -> ()

// -----

// expected-error @+1 {{dialect 'builtin' provides no type parsing hook}}
"test.op"() {a = !builtin.word} : () -> ()
