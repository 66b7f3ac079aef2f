// RUN: gpuir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// Each way in which a builtin attribute or a location can be malformed.

// expected-error @+1 {{expected attribute value}}
"test.op"() {a = word} : () -> ()

// -----

// expected-error @+1 {{expected constant integer or floating point value}}
"test.op"() {a = -x} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"test.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"test.op"() {a = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
"test.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+1 {{floating point value not valid for specified type}}
"test.op"() {a = 1.5 : i32} : () -> ()

// -----

// expected-error @+1 {{integer literal not valid for specified type}}
"test.op"() {a = 1 : none} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float constant out of range for type}}
"test.op"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @+1 {{expected ',' or ']'}}
"test.op"() {a = [1 2]} : () -> ()

// -----

// expected-error @+1 {{duplicate key 'b' in dictionary attribute}}
"test.op"() {a = {b, b}} : () -> ()

// -----

// expected-error @+1 {{expected attribute name}}
"test.op"() {a = {1}} : () -> ()

// -----

// expected-error @+1 {{expected nested symbol reference identifier}}
"test.op"() {a = @a::b} : () -> ()

// -----

// expected-error @+1 {{element type bitwidth must be a multiple of 8}}
"test.op"() {a = array<i7: 1>} : () -> ()

// -----

// expected-error @+1 {{expected integer literal}}
"test.op"() {a = array<i8: 1.0>} : () -> ()

// -----

// expected-error @+1 {{expected 'true' or 'false' values for i1 type}}
"test.op"() {a = array<i1: 1>} : () -> ()

// -----

// expected-error @+1 {{expected ':'}}
"test.op"() {a = dense<1>} : () -> ()

// -----

// expected-error @+1 {{elements literal type must have static shape}}
"test.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
"test.op"() {a = dense<[1, 2]> : vector<3xi8>} : () -> ()

// -----

// expected-error @+1 {{ranks are not consistent between elements}}
"test.op"() {a = dense<[[1], 2]> : vector<2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected integer elements, but parsed floating-point}}
"test.op"() {a = dense<[1.0]> : vector<1xi8>} : () -> ()

// -----

// expected-error @+1 {{elements hex data size is invalid for provided type}}
"test.op"() {a = dense<"0x010203"> : vector<2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected ',' between complex elements}}
"test.op"() {a = dense<(1 2)> : tensor<complex<i8>>} : () -> ()

// -----

// expected-error @+1 {{sparse index #0 is not contained within the value shape}}
"test.op"() {a = sparse<[[0, 2]], [1]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @+1 {{expected a 64-bit signed integer or '?'}}
"test.op"() {a = strided<[a]>} : () -> ()

// -----

// expected-error @+1 {{expected 'offset' after comma}}
"test.op"() {a = strided<[1], 4>} : () -> ()

// -----

// expected-error @+1 {{referenced attribute does not match previous definition: 1 : i64}}
"test.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// expected-error @+1 {{redefinition of identifier 'i'}}
"test.op"() {a = affine_map<(i, i) -> (i)>} : () -> ()

// -----

// expected-error @+1 {{use of undeclared identifier}}
"test.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @+1 {{at least one of the multiply operands has to be either a constant or symbolic}}
"test.op"() {a = affine_map<(i) -> (i * i)>} : () -> ()

// -----

// expected-error @+1 {{right operand of mod has to be either a constant or symbolic}}
"test.op"() {a = affine_map<(i) -> (4 mod i)>} : () -> ()

// -----

// expected-error @+1 {{missing right operand of binary operator}}
"test.op"() {a = affine_map<(i) -> (i +)>} : () -> ()

// -----

// expected-error @+1 {{no expression inside parentheses}}
"test.op"() {a = affine_map<(i) -> (())>} : () -> ()

// -----

// expected-error @+1 {{expected AffineMap, but got IntegerSet}}
"test.op"() {a = affine_map<(i) : (i >= 0)>} : () -> ()

// -----

// expected-error @+1 {{expected '== affine-expr' or '>= affine-expr' at end of affine constraint}}
"test.op"() {a = affine_set<(i) : (i > 0)>} : () -> ()

// -----

// expected-error @+1 {{expected location instance}}
"test.op"() {a = loc(3)} : () -> ()

// -----

// expected-error @+1 {{expected integer column number in FileLineColRange}}
"test.op"() {a = loc("f":1:)} : () -> ()

// -----

// expected-error @+1 {{expected 'at' in callsite location}}
"test.op"() {a = loc(callsite("a" "b"))} : () -> ()

// -----

// expected-error @+1 {{expected '[' in fused location}}
"test.op"() {a = loc(fused<1>)} : () -> ()
