// RUN: gpuir-translate --mlir-to-llvmir %s | diff %S/Inputs/metadata.ll -

#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "kernel">
#input = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#output = #llvm.alias_scope<id = "output", domain = #domain, description = "written">
#group = #llvm.access_group<id = distinct[2]<>>
#float = #llvm.tbaa_type_desc<id = "float", members = {<#llvm.tbaa_root<id = "types">, 0>}>
#tag = #llvm.tbaa_tag<base_type = #float, access_type = #float, offset = 0, constant = true>
#loop = #llvm.loop_annotation<vectorize = <disable = false, width = 4 : i32, followupAll = <isVectorized = true>>, unroll = <disable = true>, parallelAccesses = #group>

llvm.func @copy(%from: !llvm.ptr, %to: !llvm.ptr, %again: i1) {
  llvm.intr.experimental.noalias.scope.decl #input
  llvm.br ^loop
^loop:
  %0 = llvm.load %from {access_groups = [#group], alias_scopes = [#input], noalias_scopes = [#output], tbaa = [#tag]} : !llvm.ptr -> f32
  llvm.store %0, %to {llvm.mmra = [#llvm.mmra_tag<"space":"global">, #llvm.mmra_tag<"space":"local">]} : f32, !llvm.ptr
  llvm.cond_br %again, ^loop, ^exit {loop_annotation = #loop}
^exit:
  llvm.return
}
