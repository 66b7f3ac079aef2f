// What `use-generic-functions` calls in place of malloc and free. @live_buffers gives how many are not yet freed.
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.mlir.global internal @live(0 : i32) : i32

llvm.func @add_live(%change: i32) -> i32 {
  %address = llvm.mlir.addressof @live : !llvm.ptr
  %old = llvm.load %address : !llvm.ptr -> i32
  %new = llvm.add %old, %change : i32
  llvm.store %new, %address : i32, !llvm.ptr
  llvm.return %new : i32
}

llvm.func @_mlir_memref_to_llvm_alloc(%size: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %count = llvm.call @add_live(%one) : (i32) -> i32
  %memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %memory : !llvm.ptr
}

llvm.func @_mlir_memref_to_llvm_free(%memory: !llvm.ptr) {
  %minus_one = llvm.mlir.constant(-1 : i32) : i32
  %count = llvm.call @add_live(%minus_one) : (i32) -> i32
  llvm.call @free(%memory) : (!llvm.ptr) -> ()
  llvm.return
}

func.func @live_buffers() -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %count = llvm.call @add_live(%zero) : (i32) -> i32
  return %count : i32
}
