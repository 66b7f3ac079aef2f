// REQUIRES: codegen
// The lowered code runs on the host, one thread for each lane, with the cross-lane instructions simulated.
// RUN: c++ -std=c++20 -c %S/Inputs/lanes.cpp -o %t.o
// RUN: bash %S/Inputs/run-lanes.sh %s %t 64 gfx90a
// RUN: bash %S/Inputs/run-lanes.sh %s %t 64 gfx950
// RUN: bash %S/Inputs/run-lanes.sh %s %t 32 gfx1100
// RUN: bash %S/Inputs/run-lanes.sh %s %t 64 gfx1100 +wavefrontsize64
// RUN: bash %S/Inputs/run-lanes.sh %s %t 32 sm_80

gpu.module @reductions {
  gpu.func @add_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce add %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @mul_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce mul %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @minui_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce minui %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @minsi_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce minsi %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @maxui_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce maxui %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @maxsi_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce maxsi %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @and_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce and %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @or_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce or %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @xor_i32(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce xor %x : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @add_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce add %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @mul_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce mul %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @minnumf_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce minnumf %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @maxnumf_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce maxnumf %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @minimumf_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce minimumf %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @maximumf_f32(%x: f32) -> f32 {
    %r = gpu.subgroup_reduce maximumf %x uniform : (f32) -> f32
    gpu.return %r : f32
  }
  gpu.func @add_i64(%x: i64) -> i64 {
    %r = gpu.subgroup_reduce add %x : (i64) -> i64
    gpu.return %r : i64
  }
  gpu.func @maxsi_i8(%x: i8) -> i8 {
    %r = gpu.subgroup_reduce maxsi %x : (i8) -> i8
    gpu.return %r : i8
  }
  gpu.func @add_f64(%x: f64) -> f64 {
    %r = gpu.subgroup_reduce add %x : (f64) -> f64
    gpu.return %r : f64
  }
  gpu.func @add_bytes(%x: i64) -> i64 {
    %v = llvm.bitcast %x : i64 to vector<8xi8>
    %s = gpu.subgroup_reduce add %v : (vector<8xi8>) -> vector<8xi8>
    %r = llvm.bitcast %s : vector<8xi8> to i64
    gpu.return %r : i64
  }
  gpu.func @add_clusters(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce add %x cluster(size = 8) : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @add_strided(%x: i32) -> i32 {
    %r = gpu.subgroup_reduce add %x cluster(size = 4, stride = 8) : (i32) -> i32
    gpu.return %r : i32
  }
  gpu.func @rotate_by_3(%x: i32) -> i32 {
    %r, %valid = gpu.rotate %x, 3, 32 : i32
    gpu.return %r : i32
  }
  gpu.func @size(%x: i32) -> i32 {
    %n = gpu.subgroup_size : index
    %r = arith.index_cast %n : index to i32
    gpu.return %r : i32
  }
}
