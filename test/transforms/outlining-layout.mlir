// RUN: gpuir-opt %s --gpu-kernel-outlining='data-layout-str="#dlti.dl_spec<index = 16 : i32>"' | FileCheck %s

// CHECK: gpu.module @chosen attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
gpu.module @chosen {}
// CHECK: gpu.module @untouched {
gpu.module @untouched {}

// CHECK: gpu.module @host_kernel attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
func.func @host(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) module(@chosen) {
    gpu.terminator
  }
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}
