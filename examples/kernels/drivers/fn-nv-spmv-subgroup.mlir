// Multiplies rows of 3, 0, 100 and 7 entries by x = 1..10. Entry k has the value k - 20 and the column 7k mod 10.
// prints: ( -262, 0, 17850, 3532 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c10 = arith.constant 10 : index
  %c64 = arith.constant 64 : index
  %c110 = arith.constant 110 : index
  %offsets = gpu.alloc host_shared (%c5) : memref<?xi32>
  %offsets_values = arith.constant dense<[0, 3, 3, 103, 110]> : vector<5xi32>
  vector.store %offsets_values, %offsets[%c0] : memref<?xi32>, vector<5xi32>
  %x = gpu.alloc host_shared (%c10) : memref<?xi32>
  %x_values = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]> : vector<10xi32>
  vector.store %x_values, %x[%c0] : memref<?xi32>, vector<10xi32>
  %columns = gpu.alloc host_shared (%c110) : memref<?xi32>
  %values = gpu.alloc host_shared (%c110) : memref<?xi8>
  %y = gpu.alloc host_shared (%c4) : memref<?xi32>
  affine.for %i = 0 to 110 {
    %columns_index = affine.apply affine_map<(i) -> ((i * 7) mod 10)>(%i)
    %columns_value = arith.index_cast %columns_index : index to i32
    memref.store %columns_value, %columns[%i] : memref<?xi32>
    %values_index = affine.apply affine_map<(i) -> (i - 20)>(%i)
    %values_value = arith.index_cast %values_index : index to i8
    memref.store %values_value, %values[%i] : memref<?xi8>
  }
  gpu.launch_func @spmv::@spmv blocks in (%c3, %c1, %c1) threads in (%c64, %c1, %c1)
      args(%offsets : memref<?xi32>, %columns : memref<?xi32>, %values : memref<?xi8>, %x : memref<?xi32>, %y : memref<?xi32>)
  %result = vector.load %y[%c0] : memref<?xi32>, vector<4xi32>
  vector.print %result : vector<4xi32>
  gpu.dealloc %offsets : memref<?xi32>
  gpu.dealloc %x : memref<?xi32>
  gpu.dealloc %columns : memref<?xi32>
  gpu.dealloc %values : memref<?xi8>
  gpu.dealloc %y : memref<?xi32>
  return
}
