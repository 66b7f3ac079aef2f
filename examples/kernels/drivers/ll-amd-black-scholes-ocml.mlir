// Prices three options (spot, strike, years) at a rate of 5% and a volatility of 20%. Prints the prices in cents.
// prints: ( 1045, 408, 655 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %options = gpu.alloc host_shared (%c9) : memref<?xf32>
  %options_values = arith.constant dense<[100.0, 100.0, 1.0, 42.0, 40.0, 0.5, 90.0, 110.0, 2.0]> : vector<9xf32>
  vector.store %options_values, %options[%c0] : memref<?xf32>, vector<9xf32>
  %prices = gpu.alloc host_shared (%c3) : memref<?xf32>
  %rate = arith.constant 0.05 : f32
  %volatility = arith.constant 0.2 : f32
  %n = arith.constant 3 : i64
  %empty = llvm.mlir.poison : !llvm.struct<(f32, f32)>
  %with_rate = llvm.insertvalue %rate, %empty[0] : !llvm.struct<(f32, f32)>
  %market = llvm.insertvalue %volatility, %with_rate[1] : !llvm.struct<(f32, f32)>
  %options_address = memref.extract_aligned_pointer_as_index %options : memref<?xf32> -> index
  %options_bits = arith.index_cast %options_address : index to i64
  %options_pointer = llvm.inttoptr %options_bits : i64 to !llvm.ptr<1>
  %prices_address = memref.extract_aligned_pointer_as_index %prices : memref<?xf32> -> index
  %prices_bits = arith.index_cast %prices_address : index to i64
  %prices_pointer = llvm.inttoptr %prices_bits : i64 to !llvm.ptr<1>
  gpu.launch_func @black_scholes::@price blocks in (%c2, %c1, %c1) threads in (%c2, %c1, %c1)
      args(%options_pointer : !llvm.ptr<1>, %prices_pointer : !llvm.ptr<1>, %market : !llvm.struct<(f32, f32)>, %n : i64)
  %result = vector.load %prices[%c0] : memref<?xf32>, vector<3xf32>
  %scale = arith.constant dense<100.0> : vector<3xf32>
  %result_scaled = arith.mulf %result, %scale : vector<3xf32>
  %result_rounded = math.roundeven %result_scaled : vector<3xf32>
  vector.print %result_rounded : vector<3xf32>
  gpu.dealloc %options : memref<?xf32>
  gpu.dealloc %prices : memref<?xf32>
  return
}
