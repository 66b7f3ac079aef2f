// RUN: gpuir-opt %s --split-input-file --verify-diagnostics

func.func @empty_range() {
  // expected-error @below {{invalid range attribute: Lower == Upper, but they aren't min (0) or max (4294967295) value! This is an invalid constant range.}}
  %0 = nvvm.read.ptx.sreg.laneid range <i32, 7, 7> : i32
  return
}

// -----

func.func @float_reduction_of_integers(%i: i32) {
  // expected-error @below {{'fmax' redux kind unsupported with 'i32' type. Only supported type is 'f32'.}}
  %0 = nvvm.redux.sync fmax %i, %i : i32 -> i32
  return
}

// -----

func.func @shuffle_changes_type(%i: i32) {
  // expected-error @below {{expected return type to be of type 'i32' but got 'f32' instead}}
  %0 = nvvm.shfl.sync up %i, %i, %i, %i : i32 -> f32
  return
}

// -----

func.func @format_of_another_width(%f: f32) {
  // expected-error @below {{Only 'f6E2M3FN' and 'f6E3M2FN' types are supported for conversions from f32x2 to f6x2.}}
  %0 = nvvm.convert.f32x2.to.f6x2 %f, %f : i16 (f8E5M2)
  return
}

// -----

func.func @remote_arrival_with_result(%c: !llvm.ptr<7>) {
  // expected-error @below {{mbarrier in shared_cluster space cannot return any value}}
  %0 = nvvm.mbarrier.arrive %c : !llvm.ptr<7> -> i64
  return
}

// -----

func.func @missing_offsets(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{im2col offsets expected 2 (provided 0)}}
  nvvm.cp.async.bulk.tensor.prefetch %p, box[%i, %i, %i, %i] {mode = #nvvm.tma_load_mode<im2col>} : !llvm.ptr
  return
}

// -----

func.func @uniform_prefetch_to_l2(%p: !llvm.ptr) {
  // expected-error @below {{unsupported cache level, the only supported uniform cache level is L1}}
  nvvm.prefetch level = L2 uniform, %p : !llvm.ptr
  return
}

// -----

func.func @too_few_registers(%h: vector<2xf16>) {
  // expected-error @below {{Could not match types for the A operands; expected one of 2xvector<2xf16> but got vector<2xf16>}}
  %0 = nvvm.mma.sync A[%h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  return
}

// -----

func.func @unknown_wmma_shape(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{invalid attribute combination}}
  %0 = nvvm.wmma.load %p, %i {m = 4 : i32, n = 4 : i32, k = 4 : i32, layout = #nvvm.mma_layout<row>, eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>} : (!llvm.ptr) -> f64
  return
}

// -----

func.func @wgmma_depth(%l: i64, %d: !llvm.struct<(f32, f32, f32, f32)>) {
  // expected-error @below {{shape 'k' must be 8 for input type tf32}}
  %0 = nvvm.wgmma.mma_async %l, %l, %d, <m = 64, n = 8, k = 16>, D[<f32>, <one>], A[<tf32>, <one>, <row>], B[<tf32>, <one>, <col>] : !llvm.struct<(f32, f32, f32, f32)> -> !llvm.struct<(f32, f32, f32, f32)>
  return
}

// -----

func.func @two_faults(%t: !llvm.ptr<6>, %l: i64) {
  // expected-error @below {{offset argument is only supported for shape 16x32bx2}}
  // expected-error @below {{invalid result type length 2 for shape shape_16x256b in tcgen05.ld Op}}
  %0 = nvvm.tcgen05.ld %t, %l {shape = #nvvm.tcgen05_ldst_shape<shape_16x256b>} : vector<2xi32>
  return
}

// -----

// expected-error @below {{'"nvvm.reqntid"' attribute must be integer array with maximum 3 index}}
llvm.func @four_sizes() attributes {nvvm.reqntid = array<i32: 1, 2, 3, 4>}

// -----

// expected-error @below {{'"nvvm.grid_constant"' attribute requires the argument to also have attribute 'llvm.byval'}}
llvm.func @grid_constant_without_byval(!llvm.ptr {nvvm.grid_constant}) attributes {nvvm.kernel}

// -----

gpu.module @hopper_without_suffix [#nvvm.target<chip = "sm_90">] {
  llvm.func @f() {
    // expected-error @below {{is not supported on sm_90}}
    nvvm.wgmma.fence.aligned
    llvm.return
  }
}
