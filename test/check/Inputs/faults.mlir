func.func @syntax(%a: i32) {
  %0 = arith.addi %a %a : i32
  return
}

func.func @name() -> i32 {
  return %nothing : i32
}

// -----

func.func @announced() -> i32 {
  // expected-error @+1 {{use of undeclared SSA value name}}
  return %nothing : i32
}
