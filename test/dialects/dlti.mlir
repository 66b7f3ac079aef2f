// RUN: gpuir-opt %s | FileCheck %s
// RUN: gpuir-opt %s --mlir-print-op-generic | gpuir-opt | FileCheck %s

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32, #dlti.dl_entry<!llvm.ptr, dense<32> : vector<3xi64>>, "dlti.endianness" = "little", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>} {
  module attributes {dlti.target_system_spec = #dlti.target_system_spec<"gpu" = #dlti.target_device_spec<"lanes" = 64 : ui32>>} {}
  module attributes {dlti.map = #dlti.map<i32 = #dlti.map<>>} {}
}

// CHECK: module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32, !llvm.ptr = dense<32> : vector<3xi64>, "dlti.endianness" = "little", "dlti.function_pointer_alignment" = #dlti.function_pointer_alignment<32, function_dependent = true>>} {
// CHECK-NEXT: module attributes {dlti.target_system_spec = #dlti.target_system_spec<"gpu" = #dlti.target_device_spec<"lanes" = 64 : ui32>>} {
// CHECK-NEXT: }
// CHECK-NEXT: module attributes {dlti.map = #dlti.map<i32 = #dlti.map<>>} {
// CHECK-NEXT: }
// CHECK-NEXT: }
