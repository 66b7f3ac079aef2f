// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/folding.ll -

llvm.mlir.global @g(0 : i64) : i64

llvm.func @folded(%p: !llvm.ptr) {
  %seven = llvm.mlir.constant(7 : i8) : i8
  %zero = llvm.mlir.constant(0 : i8) : i8
  %third = llvm.mlir.constant(3.0 : f32) : f32
  %lanes = llvm.mlir.constant(dense<[1, -2]> : vector<2xi16>) : vector<2xi16>
  %0 = llvm.shl %seven, %seven : i8
  llvm.store %0, %p : i8, !llvm.ptr
  %1 = llvm.udiv %seven, %zero : i8
  llvm.store %1, %p : i8, !llvm.ptr
  %2 = llvm.sitofp %seven : i8 to f32
  %3 = llvm.fdiv %2, %third : f32
  llvm.store %3, %p : f32, !llvm.ptr
  %4 = llvm.bitcast %lanes : vector<2xi16> to i32
  llvm.store %4, %p : i32, !llvm.ptr
  %5 = llvm.mul %lanes, %lanes : vector<2xi16>
  llvm.store %5, %p : vector<2xi16>, !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %6 = llvm.getelementptr %null[3] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, f32)>
  %7 = llvm.ptrtoint %6 : !llvm.ptr to i64
  llvm.store %7, %p : i64, !llvm.ptr
  %g = llvm.mlir.addressof @g : !llvm.ptr
  %8 = llvm.icmp "eq" %g, %null : !llvm.ptr
  llvm.store %8, %p : i1, !llvm.ptr
  %9 = llvm.addrspacecast %g : !llvm.ptr to !llvm.ptr<1>
  llvm.store %9, %p : !llvm.ptr<1>, !llvm.ptr
  llvm.return
}
