// A fused multiply-add of narrow floats rounds once, also when it is worked out in a wider format.
// RUN: gpuir-opt %s --arith-emulate-unsupported-floats=source-types=bf16,f16 --convert-math-to-libm --verify-results -o /dev/null
// RUN: not gpuir-opt %s --arith-emulate-unsupported-floats=source-types=bf16,f16 --verify-results --match-mlir-text
// RUN: not gpuir-opt %s --convert-math-to-libm --verify-results --match-mlir-text

// Products that lie on a tie or beside one, and addends of every size and either sign.
func.func @main() {
  %c0 = arith.constant 0 : i16
  %step = arith.constant 251 : i16
  %end = arith.constant -1 : i16
  %a = arith.constant dense<[1.5, -1.5, 1.0078125, 3.0e38, 1.0e-20, 0.0]> : vector<6xbf16>
  %b = arith.constant dense<[1.0078125, 1.0234375, 1.9921875, 1.5, 1.5e-20, 1.0]> : vector<6xbf16>
  %x = arith.constant dense<[1536.0, -1536.0, 1.0009765625, 60000.0, 1.0e-4, 0.0]> : vector<6xf16>
  %y = arith.constant dense<[1.0009765625, 1.0029296875, 1.9990234375, 1.5, 1.5e-3, 1.0]> : vector<6xf16>
  scf.for unsigned %bits = %c0 to %end step %step : i16 {
    %all = vector.broadcast %bits : i16 to vector<6xi16>
    %c = arith.bitcast %all : vector<6xi16> to vector<6xbf16>
    %z = arith.bitcast %all : vector<6xi16> to vector<6xf16>
    %0 = vector.fma %a, %b, %c : vector<6xbf16>
    %1 = math.fma %a, %b, %c : vector<6xbf16>
    %2 = vector.fma %x, %y, %z : vector<6xf16>
    %3 = math.fma %x, %y, %z : vector<6xf16>
    %wide0 = arith.extf %0 : vector<6xbf16> to vector<6xf32>
    %wide1 = arith.extf %1 : vector<6xbf16> to vector<6xf32>
    %wide2 = arith.extf %2 : vector<6xf16> to vector<6xf32>
    %wide3 = arith.extf %3 : vector<6xf16> to vector<6xf32>
    func.call @show(%wide0) : (vector<6xf32>) -> ()
    func.call @show(%wide1) : (vector<6xf32>) -> ()
    func.call @show(%wide2) : (vector<6xf32>) -> ()
    func.call @show(%wide3) : (vector<6xf32>) -> ()
  }
  return
}

// As integers, so that no tolerance applies.
func.func @show(%value: vector<6xf32>) {
  %zero = arith.constant dense<0> : vector<6xi32>
  %bits = arith.bitcast %value : vector<6xf32> to vector<6xi32>
  %is_nan = arith.cmpf uno, %value, %value : vector<6xf32>
  %shown = arith.select %is_nan, %zero, %bits : vector<6xi1>, vector<6xi32>
  vector.print %shown : vector<6xi32>
  return
}
