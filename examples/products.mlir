// The input of opt.rs, whose pass turns the first product into a shift.
func.func @products(%x: i32) -> (i32, i32) {
  %eight = arith.constant 8 : i32
  %six = arith.constant 6 : i32
  // CHECK: arith.shli %arg0, %c3_i32
  %a = arith.muli %eight, %x : i32
  // CHECK: arith.muli %arg0, %c6_i32
  %b = arith.muli %six, %x : i32
  return %a, %b : i32, i32
}
