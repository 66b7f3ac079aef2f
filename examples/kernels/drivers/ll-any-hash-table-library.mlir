// 100 threads insert the values -20..79 under one key, in a table of four slots whose values start at 0. The keys 10 to 14
// take turns, with the modes sum, minimum, maximum, sum, minimum. Prints the key, count and value of each slot.
// prints: ( 10, 100, 2950 )
// prints: ( 13, 100, 2950 )
// prints: ( 12, 100, 79 )
// prints: ( 11, 100, -20 )
// prints: 100 inserts failed
gpu.module @hash_table {
  gpu.func @insert(%slots: !llvm.ptr<1>, %key: i32, %mode: i32) kernel {
    %capacity = llvm.mlir.constant(4 : i32) : i32
    %twenty = llvm.mlir.constant(20 : i64) : i64
    %thread = gpu.thread_id x
    %wide = arith.index_cast %thread : index to i64
    %value = llvm.sub %wide, %twenty : i64
    %slot = llvm.call @upsert(%slots, %capacity, %key, %value, %mode) : (!llvm.ptr<1>, i32, i32, i64, i32) -> i32
    gpu.return
  }
  gpu.func @report() kernel {
    %counter = llvm.mlir.addressof @failed_inserts : !llvm.ptr<1>
    %failed = llvm.load %counter : !llvm.ptr<1> -> i32
    gpu.printf "%d inserts failed\n", %failed : i32
    gpu.return
  }
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c100 = arith.constant 100 : index
  %slots = gpu.alloc host_shared (%c16) : memref<?xi32>
  %slots_values = arith.constant dense<[-1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0]> : vector<16xi32>
  vector.store %slots_values, %slots[%c0] : memref<?xi32>, vector<16xi32>
  %slots_address = memref.extract_aligned_pointer_as_index %slots : memref<?xi32> -> index
  %slots_bits = arith.index_cast %slots_address : index to i64
  %slots_pointer = llvm.inttoptr %slots_bits : i64 to !llvm.ptr<1>
  affine.for %turn = 0 to 5 {
    %key_index = affine.apply affine_map<(i) -> (i + 10)>(%turn)
    %mode_index = affine.apply affine_map<(i) -> (i mod 3)>(%turn)
    %key = arith.index_cast %key_index : index to i32
    %mode = arith.index_cast %mode_index : index to i32
    gpu.launch_func @hash_table::@insert blocks in (%c1, %c1, %c1) threads in (%c100, %c1, %c1)
        args(%slots_pointer : !llvm.ptr<1>, %key : i32, %mode : i32)
  }
  affine.for %at = 0 to 16 step 4 {
    %slot = vector.load %slots[%at] : memref<?xi32>, vector<3xi32>
    vector.print %slot : vector<3xi32>
  }
  gpu.launch_func @hash_table::@report blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  gpu.dealloc %slots : memref<?xi32>
  return
}
