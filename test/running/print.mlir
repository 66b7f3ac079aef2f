// A program with no GPU code needs no driver.
// REQUIRES: codegen
// RUN: gpuir run %s | FileCheck %s --strict-whitespace
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefF64(memref<*xf64>) attributes {llvm.emit_c_interface}
memref.global "private" constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" constant @scalar : memref<f64> = dense<2.5e-7>

func.func @main() {
  // CHECK: ( ( -1, 2 ), ( 3, 4 ) )
  %matrix = arith.constant dense<[[-1, 2], [3, 4]]> : vector<2x2xi8>
  vector.print %matrix : vector<2x2xi8>
  // CHECK-NEXT: 18446744073709551615
  %index = arith.constant -1 : index
  vector.print %index : index
  // CHECK-NEXT: ( 0.1, 1e+10, -inf )
  %floats = arith.constant dense<[0.1, 1.0e10, 0xFF800000]> : vector<3xf32>
  vector.print %floats : vector<3xf32>
  // CHECK-NEXT: 5.96046e-08
  %subnormal = arith.constant 0x0001 : f16
  vector.print %subnormal : f16
  // CHECK-NEXT: -3.5
  %brain = arith.constant -3.5 : bf16
  vector.print %brain : bf16
  // CHECK-NEXT: 448
  %largest = arith.constant 448.0 : f8E4M3FN
  vector.print %largest : f8E4M3FN

  // CHECK-NEXT: rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // CHECK-NEXT: {{\[}}[11,   13],
  // CHECK-NEXT:  [21,   23]]
  %grid = memref.get_global @grid : memref<3x4xi32>
  %odd = memref.subview %grid[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %copy = memref.alloca() : memref<2x2xi32>
  memref.copy %odd, %copy : memref<2x2xi32, strided<[4, 2], offset: 5>> to memref<2x2xi32>
  %unranked = memref.cast %copy : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()

  // CHECK-NEXT: rank = 0 offset = 0 sizes = [] strides = [] data =
  // CHECK-NEXT: [2.5e-07]
  %scalar = memref.get_global @scalar : memref<f64>
  %any = memref.cast %scalar : memref<f64> to memref<*xf64>
  call @printMemrefF64(%any) : (memref<*xf64>) -> ()
  return
}
