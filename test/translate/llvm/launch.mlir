// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/launch.ll -

module attributes {gpu.container_module} {
  gpu.binary @by_index <#gpu.select_object<1>> [#gpu.object<#nvvm.target, "first">, #gpu.object<#nvvm.target, properties = {O = 3 : i32}, assembly = "second">]
  gpu.binary @by_target <#gpu.select_object<#rocdl.target>> [#gpu.object<#nvvm.target, "first">, #gpu.object<#rocdl.target, properties = {section = "gpu"}, bin = "second">]

  llvm.func @host(%n: i64, %bytes: i32, %stream: !llvm.ptr) {
    gpu.launch_func @by_index::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 args(%bytes : i32)
    gpu.launch_func <%stream : !llvm.ptr> @by_target::@kernel clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n) : i64 dynamic_shared_memory_size %bytes args(%bytes : i32)
    llvm.return
  }
}
