// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/calls.ll -

llvm.func @printf(!llvm.ptr {llvm.nocapture, llvm.readonly}, ...) -> (i32 {llvm.noundef})
llvm.func fastcc @may_throw(i32) -> i32 attributes {memory_effects = #llvm.memory_effects<other = read, argMem = readwrite, inaccessibleMem = none, errnoMem = read, targetMem0 = read, targetMem1 = read>}
llvm.func @personality(...) -> i32

llvm.func internal amdgpu_kernelcc @attributes(%p: !llvm.ptr<4> {llvm.byref = i64, llvm.align = 8 : i64}) attributes {
  no_unwind, target_cpu = "gfx90a", no_nans_fp_math = true, reqd_work_group_size = array<i32: 64, 1, 1>,
  passthrough = ["cold", ["alignstack", "16"], ["key", "a\0Avalue"]]
} {
  llvm.return
}

llvm.func @calls(%p: !llvm.ptr, %a: i32) attributes {personality = @personality} {
  %0 = llvm.call tail @printf(%p, %a) vararg(!llvm.func<i32 (ptr, ...)>) {convergent} : (!llvm.ptr {llvm.nonnull}, i32) -> i32
  llvm.call %p(%0) ["deopt"(%a : i32)] : !llvm.ptr, (i32) -> ()
  %1 = llvm.inline_asm has_side_effects "mov $0, $1;\0A", "=r,r" %a : (i32) -> i32
  %null = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.invoke fastcc @may_throw(%1) to ^done unwind ^caught : (i32) -> i32
^done:
  llvm.return
^caught:
  %3 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %3 : !llvm.struct<(ptr, i32)>
}

llvm.func @intrinsics(%p: !llvm.ptr, %q: !llvm.ptr<3>, %n: i64, %m: vector<[4]xi1>, %x: f64) {
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false, arg_attrs = [{}, {llvm.align = 4 : i64}, {}]}> : (!llvm.ptr, !llvm.ptr<3>, i64) -> ()
  %0 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<[4]xi1>) -> vector<[4]xbf16>
  %1 = llvm.intr.frexp(%x) : (f64) -> !llvm.struct<(f64, i32)>
  %2 = llvm.intr.experimental.constrained.fptrunc %x upward strict : f64 to f32
  %3 = llvm.intr.scmp(%n, %n) : (i64, i64) -> i8
  %4 = llvm.intr.sqrt(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f64) -> f64
  llvm.return
}
