// Measures from (0.5, 0.25) to four points, as latitude and longitude in radians. Prints whole kilometres.
// prints: ( 0, 6371, 5565, 17454 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %points = gpu.alloc host_shared (%c8) : memref<?xf64>
  %points_values = arith.constant dense<[0.5, 0.25, 1.5, 0.25, 0.0, 1.0, -0.75, -2.5]> : vector<8xf64>
  vector.store %points_values, %points[%c0] : memref<?xf64>, vector<8xf64>
  %km = gpu.alloc host_shared (%c4) : memref<?xf64>
  %latitude = arith.constant 0.5 : f64
  %longitude = arith.constant 0.25 : f64
  %n = arith.constant 4 : i32
  // A byval parameter takes the value itself.
  %empty = llvm.mlir.poison : !llvm.struct<"point", (f64, f64)>
  %with_latitude = llvm.insertvalue %latitude, %empty[0] : !llvm.struct<"point", (f64, f64)>
  %origin = llvm.insertvalue %longitude, %with_latitude[1] : !llvm.struct<"point", (f64, f64)>
  %points_address = memref.extract_aligned_pointer_as_index %points : memref<?xf64> -> index
  %points_bits = arith.index_cast %points_address : index to i64
  %points_pointer = llvm.inttoptr %points_bits : i64 to !llvm.ptr
  %km_address = memref.extract_aligned_pointer_as_index %km : memref<?xf64> -> index
  %km_bits = arith.index_cast %km_address : index to i64
  %km_pointer = llvm.inttoptr %km_bits : i64 to !llvm.ptr
  gpu.launch_func @haversine::@distance blocks in (%c2, %c1, %c1) threads in (%c3, %c1, %c1)
      args(%points_pointer : !llvm.ptr, %origin : !llvm.struct<"point", (f64, f64)>, %km_pointer : !llvm.ptr, %n : i32)
  %result = vector.load %km[%c0] : memref<?xf64>, vector<4xf64>
  %result_rounded = math.roundeven %result : vector<4xf64>
  vector.print %result_rounded : vector<4xf64>
  gpu.dealloc %points : memref<?xf64>
  gpu.dealloc %km : memref<?xf64>
  return
}
