// RUN: gpuir-opt %s --convert-scf-to-cf --verify-results | grep -c overflow | grep -x 2
// RUN: not gpuir-opt %s --convert-scf-to-cf --verify-results --match-mlir-text 2>&1 | grep 'changes the result of @run_time'

func.func @constant(%x: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c2 = arith.constant 2 : i8
  %c255 = arith.constant 255 : i8
  %0 = scf.for unsigned %i = %c0 to %c255 step %c2 iter_args(%last = %x) -> i8 : i8 {
    scf.yield %i : i8
  }
  // This one stops at 254.
  %c254 = arith.constant 254 : i8
  scf.for unsigned %i = %c0 to %c254 step %c2 : i8 {
  }
  return %0 : i8
}

func.func @run_time(%first: i8, %end: i8) -> i8 {
  %step = arith.constant 100 : i8
  %0 = scf.for %i = %first to %end step %step iter_args(%last = %first) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}
