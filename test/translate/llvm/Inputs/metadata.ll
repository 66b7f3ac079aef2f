; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

define void @copy(ptr %0, ptr %1, i1 %2) {
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  br label %4

4:                                                ; preds = %4, %3
  %5 = load float, ptr %0, align 4, !tbaa !4, !alias.scope !1, !noalias !7, !llvm.access.group !9
  store float %5, ptr %1, align 4, !mmra !10
  br i1 %2, label %4, label %6, !llvm.loop !13

6:                                                ; preds = %4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3, !"kernel"}
!4 = !{!5, !5, i64 0, i64 1}
!5 = !{!"float", !6, i64 0}
!6 = !{!"types"}
!7 = !{!8}
!8 = !{!"output", !3, !"written"}
!9 = distinct !{}
!10 = !{!11, !12}
!11 = !{!"space", !"global"}
!12 = !{!"space", !"local"}
!13 = distinct !{!13, !14, !15, !16, !19, !20}
!14 = !{!"llvm.loop.vectorize.enable", i1 true}
!15 = !{!"llvm.loop.vectorize.width", i32 4}
!16 = !{!"llvm.loop.vectorize.followup_all", !17}
!17 = distinct !{!17, !18}
!18 = !{!"llvm.loop.isvectorized", i32 1}
!19 = !{!"llvm.loop.unroll.disable"}
!20 = !{!"llvm.loop.parallel_accesses", !9}
