// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines
// RUN: cat %S/Inputs/print.mlir %s | gpuir-opt --inline --canonicalize --cse @%S/Inputs/lower.flags \
// RUN:   | gpuir-translate --mlir-to-llvmir | lli | FileCheck %s --match-full-lines

// Once inlined, these are folded; otherwise LLVM computes them. Both must give the same numbers.

func.func @divide(%a: i32, %b: i32) {
  %0 = arith.divsi %a, %b : i32
  %1 = arith.remsi %a, %b : i32
  %2 = arith.floordivsi %a, %b : i32
  %3 = arith.ceildivsi %a, %b : i32
  %4 = arith.divui %a, %b : i32
  call @print_i32(%0) : (i32) -> ()
  call @print_i32(%1) : (i32) -> ()
  call @print_i32(%2) : (i32) -> ()
  call @print_i32(%3) : (i32) -> ()
  call @print_i32(%4) : (i32) -> ()
  return
}

func.func @bits(%a: i32, %b: i32) {
  %0 = arith.shrsi %a, %b : i32
  %1 = arith.shrui %a, %b : i32
  %2 = arith.minui %a, %b : i32
  %low, %high = arith.mului_extended %a, %b : i32
  %sum, %carry = arith.addui_extended %a, %a : i32, i1
  %3 = arith.extui %carry : i1 to i32
  %4 = math.ctpop %a : i32
  call @print_i32(%0) : (i32) -> ()
  call @print_i32(%1) : (i32) -> ()
  call @print_i32(%2) : (i32) -> ()
  call @print_i32(%high) : (i32) -> ()
  call @print_i32(%3) : (i32) -> ()
  call @print_i32(%4) : (i32) -> ()
  return
}

func.func @floats(%x: f32, %y: f32) {
  %zero = arith.subf %x, %x : f32
  %nan = arith.divf %zero, %zero : f32
  %0 = arith.maxnumf %nan, %x : f32
  %unordered = arith.cmpf ult, %nan, %y : f32
  %1 = arith.select %unordered, %y, %x : f32
  %2 = arith.fptosi %x : f32 to i32
  %3 = arith.remf %x, %y : f32
  %4 = math.sqrt %y : f32
  call @print_f32(%0) : (f32) -> ()
  call @print_f32(%1) : (f32) -> ()
  call @print_i32(%2) : (i32) -> ()
  call @print_f32(%3) : (f32) -> ()
  call @print_f32(%4) : (f32) -> ()
  return
}

func.func @test() {
  %minus7 = arith.constant -7 : i32
  %two = arith.constant 2 : i32
  %x = arith.constant -7.5 : f32
  %y = arith.constant 2.25 : f32
  // CHECK: -3
  // CHECK-NEXT: -1
  // CHECK-NEXT: -4
  // CHECK-NEXT: -3
  // CHECK-NEXT: 2147483644
  call @divide(%minus7, %two) : (i32, i32) -> ()
  // CHECK-NEXT: -2
  // CHECK-NEXT: 1073741822
  // CHECK-NEXT: 2
  // CHECK-NEXT: 1
  // CHECK-NEXT: 1
  // CHECK-NEXT: 30
  call @bits(%minus7, %two) : (i32, i32) -> ()
  // CHECK-NEXT: -7.5
  // CHECK-NEXT: 2.25
  // CHECK-NEXT: -7
  // CHECK-NEXT: -0.75
  // CHECK-NEXT: 1.5
  call @floats(%x, %y) : (f32, f32) -> ()
  return
}
