// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/instructions.ll -

llvm.func @arithmetic(%a: i32, %b: i32, %x: f32, %v: vector<2xf16>) -> f32 {
  %0 = llvm.add %a, %b overflow<nsw, nuw> : i32
  %1 = llvm.sdiv exact %0, %b : i32
  %2 = llvm.or disjoint %1, %a : i32
  %3 = llvm.trunc %2 overflow<nsw> : i32 to i8
  %4 = llvm.uitofp nneg %3 : i8 to f32
  %5 = llvm.fmul %4, %x {fastmathFlags = #llvm.fastmath<reassoc, nnan>} : f32
  %6 = llvm.fcmp "_true" %5, %x : f32
  %7 = llvm.select %6, %5, %x {fastmathFlags = #llvm.fastmath<fast>} : i1, f32
  %8 = llvm.shufflevector %v, %v [3, -1, 0] : vector<2xf16>
  %9 = llvm.freeze %7 : f32
  llvm.return %9 : f32
}

llvm.func @memory(%p: !llvm.ptr<1>, %i: i64, %n: i32) {
  %0 = llvm.alloca %n x !llvm.struct<"pair", (i8, f64)> : (i32) -> !llvm.ptr<5>
  %1 = llvm.getelementptr inbounds %p[%i, 1] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, !llvm.struct<"pair", (i8, f64)>
  %2 = llvm.load volatile %1 atomic syncscope("agent") acquire {alignment = 8 : i64} : !llvm.ptr<1> -> f64
  llvm.store %2, %0 {nontemporal} : f64, !llvm.ptr<5>
  %3 = llvm.atomicrmw _or %p, %i monotonic : !llvm.ptr<1>, i64
  %4 = llvm.cmpxchg weak %p, %n, %n acq_rel monotonic : !llvm.ptr<1>, i32
  %5 = llvm.load %p invariant dereferenceable<bytes = 4, mayBeNull = true> : !llvm.ptr<1> -> !llvm.ptr
  llvm.fence syncscope("workgroup") release
  llvm.return
}

// Both edges lead to one block with different values, so the second gets a block of its own.
llvm.func @branches(%c: i1, %a: i32, %b: i32) -> i32 {
  llvm.cond_br %c weights([1, 9]), ^join(%a : i32), ^join(%b : i32)
^exit(%r: i32):
  llvm.return %r : i32
^join(%x: i32):
  llvm.switch %x : i32, ^exit(%a : i32) [-1: ^join(%b : i32), 7: ^dead_end]
^dead_end:
  llvm.unreachable
^never:
  llvm.br ^dead_end
}

llvm.func @jump() {
  %0 = llvm.blockaddress <function = @jump, tag = <id = 3>> : !llvm.ptr
  llvm.indirectbr %0 : !llvm.ptr, [^there]
^there:
  llvm.blocktag <id = 3>
  llvm.return
}
