// RUN: gpuir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @public_declaration()

// -----

// expected-error @below {{expected SSA identifier}}
func.func @mixed(%a: i32, f32)

// -----

// expected-error @below {{expected type instead of SSA identifier}}
func.func @mixed(i32, %b: f32)

// -----

// expected-error @below {{expected non-empty function body}}
func.func @empty() {}

// -----

// expected-error @below {{'sym_name' is an inferred attribute and should not be specified in the explicit attribute dictionary}}
func.func private @twice() attributes {sym_name = "other"}

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @bare(i32 {plain})

// -----

"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
^entry(%a: f32):
  // expected-error @below {{is unknown (tried 'builtin.return' as well)}}
  return
}) : () -> ()

// -----

func.func @f(%x: f32) -> i32 {
  // expected-error @below {{type of return operand 0 ('f32') doesn't match function result type ('i32') in function @f}}
  return %x : f32
}

// -----

func.func @f() {
  // expected-error @below {{'missing' does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

func.func @f(%x: f32, %n: i32) {
  // expected-error @below {{operand type mismatch: expected operand type 'i32', but provided 'f32' for operand number 1}}
  call @f(%x, %x) : (f32, f32) -> ()
  return
}

// -----

func.func @f() -> i32 {
  // expected-error @below {{result type mismatch at index 0}}
  // expected-note @below {{op result types: 'f32'}}
  // expected-note @below {{function result types: 'i32'}}
  %x = call @f() : () -> f32
  "test.stop"() : () -> ()
}

// -----

func.func @f() {
  // expected-error @below {{reference to function with mismatched type}}
  %f = constant @f : () -> i32
  return
}

// -----

func.func @f(%g: (i32) -> ()) {
  // expected-error @below {{failed to verify that callee input types match argument types}}
  "func.call_indirect"(%g) : ((i32) -> ()) -> ()
  return
}
