// RUN: gpuir-opt %s --split-input-file --verify-diagnostics | FileCheck %s --implicit-check-not=module_end

// CHECK: gpu.module @custom {
gpu.module @custom {
  gpu.module_end
}

// CHECK: gpu.module @generic {
"gpu.module"() ({
  "gpu.module_end"() : () -> ()
}) {sym_name = "generic"} : () -> ()

// -----

func.func @elsewhere() {
  // expected-error @below {{expects parent op 'gpu.module'}}
  gpu.module_end
}
