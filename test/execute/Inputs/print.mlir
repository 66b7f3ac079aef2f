// Each function prints one number on a line of its own.

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @integer_format("%lld\0A\00")
llvm.mlir.global private constant @float_format("%g\0A\00")

func.func @print_i64(%value: i64) attributes {no_inline} {
  %format = llvm.mlir.addressof @integer_format : !llvm.ptr
  llvm.call @printf(%format, %value) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  return
}

func.func @print_i32(%value: i32) {
  %wide = arith.extsi %value : i32 to i64
  call @print_i64(%wide) : (i64) -> ()
  return
}

func.func @print_index(%value: index) {
  %wide = arith.index_cast %value : index to i64
  call @print_i64(%wide) : (i64) -> ()
  return
}

func.func @print_f32(%value: f32) {
  %format = llvm.mlir.addressof @float_format : !llvm.ptr
  %wide = arith.extf %value : f32 to f64
  llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64) -> i32
  return
}

func.func @main() -> i32 {
  call @test() : () -> ()
  %success = arith.constant 0 : i32
  return %success : i32
}
