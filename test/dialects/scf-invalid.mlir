// RUN: gpuir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{mismatch in number of loop-carried values and defined values}}
  %r:2 = scf.for %j = %i to %i step %i iter_args(%a = %x) -> (f32, f32) {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type: 'f32' != 'index'}}
  %r = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 {
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{along control flow edge from Operation scf.yield to Region #0: region branch point has 0 operands, but region successor needs 1 inputs}}
  %r = scf.for %j = %i to %i step %i iter_args(%a = %x) -> f32 {
    // expected-note @below {{region branch point}}
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expected induction variable to be same type as bounds and step}}
  "scf.for"(%i, %i, %i) ({
  ^body(%j: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{along control flow edge from Operation scf.yield to parent: successor operand type #0 'i1' should match successor input type #0 'f32'}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    // expected-note @below {{region branch point}}
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  scf.while : () -> () {
    // expected-note @below {{terminator here}}
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expected as many input types as operands (expected 1 got 0)}}
  scf.while (%a = %x) : () -> () {} do {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{has duplicate case value: 1}}
  scf.index_switch %i case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expected result #0 of each region to be 'f32'}}
  %r = scf.index_switch %i -> f32 default {
    // expected-note @below {{default region returns 'i1' here}}
    scf.yield %c : i1
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  %zero = arith.constant 0 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%j) = (%i) to (%i) step (%zero) {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expects number of results: 1 to be the same as number of reductions: 0}}
  %r = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  %r = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^combine(%a: f32, %b: f32):
      // expected-error @below {{must have type 'f32' (the type of the reduction inputs)}}
      scf.reduce.return %c : i1
    }
  }
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{expected 2 upper bound values, got 1}}
  scf.forall (%a, %b) in (4) {}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  // expected-error @below {{mapping attribute size must match op rank}}
  scf.forall (%a) in (4) {} {mapping = [#gpu.block<x>, #gpu.block<y>]}
  return
}

// -----

func.func @f(%c: i1, %i: index, %x: f32) {
  scf.forall (%a) in (4) {
    // expected-error @below {{expected only ParallelCombiningOpInterface ops}}
    scf.forall.in_parallel { "test.op"() : () -> () }
  }
  return
}

// -----

// MLIR crashes on this one.
func.func @f(%i: index) {
  // expected-error @below {{expected body to have an argument for the induction variable}}
  "scf.for"(%i, %i, %i) ({ scf.yield }) : (index, index, index) -> ()
  return
}
