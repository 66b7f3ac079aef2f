// RUN: gpuir-opt %s | diff -B - <(grep -v "^//" %s)
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | diff -B - <(grep -v "^//" %s)

module {
  llvm.func @lanes(%arg0: i32, %arg1: f32, %arg2: i1) {
    %0 = rocdl.workitem.id.y range <i32, 0, 64> : i32
    %1 = rocdl.grid.dim.z : i64
    %2 = rocdl.mbcnt.hi %arg0, %arg0 {res_attrs = [{llvm.noundef}]} : (i32, i32) -> i32
    %3 = rocdl.ballot %arg2 : i64
    %4 = rocdl.readlane %arg1, %arg0 : (f32, i32) -> f32
    %5 = rocdl.update.dpp %arg1, %arg1 with 273, 15, 3, true : f32
    %6 = rocdl.permlanex16 %arg1, %arg1, %arg0, %arg0, false, true : f32, i32
    %7 = rocdl.permlane32.swap %arg0, %arg0, false, false : (i32, i32) -> <(i32, i32)>
    %8 = rocdl.exp2 %arg1 f32 -> f32
    %9 = rocdl.fmed3 %arg1, %arg1, %arg1 : f32
    llvm.return
  }
  llvm.func @waits(%arg0: !llvm.ptr<3>) {
    rocdl.barrier
    rocdl.s.waitcnt 7
    rocdl.s.wait.dscnt 2
    rocdl.sched.group.barrier 8, 2, 0
    rocdl.s.barrier.init %arg0 member_cnt = 4 : !llvm.ptr<3>
    rocdl.s.barrier.wait id = -1
    %0 = rocdl.s.barrier.signal.isfirst id = 2 -> i1
    llvm.return
  }
  llvm.func @memory(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<3>, %arg2: i32, %arg3: i16, %arg4: i64, %arg5: vector<4xi32>, %arg6: vector<8xi32>) {
    %0 = rocdl.make.buffer.rsrc %arg0, %arg3, %arg4, %arg2 : <1> to <8>
    %1 = rocdl.raw.ptr.buffer.load %0, %arg2, %arg2, %arg2 : f32
    rocdl.raw.ptr.buffer.atomic.fadd %1, %0, %arg2, %arg2, %arg2 : f32
    %2 = rocdl.raw.buffer.load %arg5, %arg2, %arg2, %arg2 : vector<2xf32>
    rocdl.raw.buffer.atomic.umin %arg2, %arg5, %arg2, %arg2, %arg2 : i32
    %3 = rocdl.raw.buffer.atomic.cmpswap(%arg2, %arg2, %arg5, %arg2, %arg2, %arg2) : i32, vector<4xi32>
    %4 = rocdl.ds.read.tr16.b64 %arg1 : <3> -> vector<4xf16>
    rocdl.load.to.lds %arg0, %arg1, 4, 0, 1 : <1>
    rocdl.cluster.load.async.to.lds.b64 %arg0, %arg1, 8, 0, %arg2 : !llvm.ptr<1>, !llvm.ptr<3>
    rocdl.tensor.load.to.lds %arg5, %arg6, %arg5, %arg5 cachepolicy 1 : vector<4xi32>, vector<8xi32>
    rocdl.global.prefetch %arg0, scope 8 : !llvm.ptr<1>
    llvm.return
  }
  llvm.func @matrices(%arg0: vector<4xf16>, %arg1: vector<4xf32>, %arg2: i32, %arg3: vector<8xi32>, %arg4: vector<8xf32>) {
    %0 = rocdl.mfma.f32.16x16x16f16 %arg0, %arg0, %arg1, %arg2, %arg2, %arg2 : (vector<4xf16>, vector<4xf16>, vector<4xf32>, i32, i32, i32) -> vector<4xf32>
    %1 = rocdl.wmma.i32.16x16x64.iu8 %arg3, %arg3, %arg3 {reuseB = true, signA = true} : (vector<8xi32>, vector<8xi32>, vector<8xi32>) -> vector<8xi32>
    %2 = rocdl.wmma.scale.f32.16x16x128.f8f6f4 %arg3, %arg3, %arg4, %arg2, %arg2 {fmtA = 4 : i32, fmtB = 4 : i32} : (vector<8xi32>, vector<8xi32>, vector<8xf32>, i32, i32) -> vector<8xf32>
    llvm.return
  }
  llvm.func @small_floats(%arg0: i32, %arg1: f32, %arg2: vector<2xf16>, %arg3: vector<8xf32>) {
    %0 = rocdl.cvt.f32.bf8 %arg0[2] : f32
    %1 = rocdl.cvt.pk.fp8.f32 %arg1, %arg1 -> %arg0[true] : i32
    %2 = rocdl.cvt.scalef32.f16.fp8 %arg0[1], %arg1 -> %arg2[false] : vector<2xf16>
    %3 = rocdl.cvt.scalef32.sr.pk.fp4.f16 %arg2, %arg0, %arg1 -> %arg0[3] : i32
    %4 = rocdl.cvt.scalef32.pk8.bf8.f32 %arg3, %arg1 : vector<2xi32>
    %5 = rocdl.cvt.scale.pk8.bf16.bf8 %4, %arg0[1] : vector<8xbf16>
    llvm.return
  }
}
