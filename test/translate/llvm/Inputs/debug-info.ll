; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"

@total = global i32 0, !dbg !0, !dbg !6

declare !dbg !16 void @declared()

define void @step(i32 %0, ptr %1) !dbg !17 {
    #dbg_value(i32 %0, !36, !DIExpression(DW_OP_LLVM_fragment, 12, 8), !38)
    #dbg_declare(ptr %1, !36, !DIExpression(), !39)
    #dbg_label(!40, !41)
  %3 = add i32 %0, %0, !dbg !42
  %4 = add i32 %0, %0, !dbg !44
  %5 = add i32 %0, %0, !dbg !45
  %6 = add i32 %0, %0, !dbg !46
  %7 = add i32 %0, %0, !dbg !47
  br label %8, !dbg !48, !llvm.loop !49

8:                                                ; preds = %2
  %9 = phi i32 [ %0, %2 ], !dbg !52
  ret void
}

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!15}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "total", linkageName: "total_", scope: !2, file: !3, line: 2, type: !14, isLocal: true, isDefinition: true, align: 32)
!2 = !DIModule(scope: !4, name: "grid", configMacros: "-DX", includePath: "/inc", apinotes: "notes", file: !3, line: 1, isDecl: true)
!3 = !DIFile(filename: "heat.f90", directory: "/src \22q\22")
!4 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !3, producer: "demo", isOptimized: true, runtimeVersion: 0, splitDebugFilename: "heat.dwo", emissionKind: FullDebug, globals: !5, nameTableKind: None)
!5 = !{!0, !6}
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed))
!7 = distinct !DIGlobalVariable(name: "shared", scope: !8, file: !3, type: !14, isLocal: false, isDefinition: false)
!8 = !DICommonBlock(scope: !9, declaration: null, name: "common", file: !3, line: 4)
!9 = distinct !DISubprogram(name: "helper", scope: !3, file: !3, type: !10, spFlags: DISPFlagDefinition, unit: !4, annotations: !12)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !{!13}
!13 = !{!"key", !"value"}
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !DISubprogram(name: "declared", scope: !3, file: !3, virtualIndex: 0, spFlags: DISPFlagVirtual)
!17 = distinct !DISubprogram(name: "step", linkageName: "step_", scope: !18, file: !3, line: 10, type: !19, scopeLine: 11, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !4, retainedNodes: !34)
!18 = !DINamespace(name: "inner", scope: !2, exportSymbols: true)
!19 = !DISubroutineType(cc: DW_CC_normal, types: !20)
!20 = !{null, !21, !24, !31, !32, !33}
!21 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", scope: !3, file: !3, line: 3, size: 128, flags: DIFlagPublic | DIFlagTypePassByValue, elements: !22)
!22 = !{!23}
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !21, size: 64, align: 64, offset: 8, extraData: !14, dwarfAddressSpace: 0)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !14, elements: !25, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), associated: !DIExpression(DW_OP_dup), allocated: !DIExpression(DW_OP_lit0), rank: !DIExpression(DW_OP_constu, 2))
!25 = !{!26, !27, !30}
!26 = !DISubrange(count: 0, lowerBound: -1)
!27 = !DISubrange(upperBound: !28, stride: !DIExpression(DW_OP_plus_uconst, 8))
!28 = !DILocalVariable(name: "n", scope: !29, type: !14, flags: DIFlagArtificial)
!29 = !DISubprogram(name: "outer", scope: !3, file: !3, spFlags: DISPFlagOptimized)
!30 = !DIGenericSubrange(count: 4, lowerBound: !28, stride: !DIExpression(DW_OP_deref))
!31 = !DIStringType(name: "text", stringLength: !28, stringLengthExpression: !DIExpression(DW_OP_deref), stringLocationExpression: !DIExpression(DW_OP_deref), size: 80, align: 8, encoding: DW_ATE_ASCII)
!32 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "void")
!33 = distinct !DICompositeType(tag: DW_TAG_union_type, flags: DIFlagFwdDecl)
!34 = !{!35}
!35 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "g", scope: !17, entity: !2, file: !3, line: 12)
!36 = !DILocalVariable(name: "x", arg: 1, scope: !37, file: !3, line: 14, type: !14, align: 32)
!37 = distinct !DILexicalBlock(scope: !17, file: !3, line: 13, column: 2)
!38 = !DILocation(line: 14, column: 3, scope: !37)
!39 = !DILocation(line: 14, scope: !37)
!40 = !DILabel(scope: !37, name: "again", file: !3, line: 15)
!41 = !DILocation(line: 15, column: 1, scope: !37)
!42 = !DILocation(line: 30, column: 1, scope: !9, inlinedAt: !43)
!43 = !DILocation(line: 16, column: 5, scope: !17)
!44 = !DILocation(line: 17, column: 5, scope: !17)
!45 = !DILocation(line: 18, scope: !37)
!46 = !DILocation(line: 0, scope: !17)
!47 = !DILocation(line: 30, column: 1, scope: !9, inlinedAt: !46)
!48 = !DILocation(line: 21, scope: !17)
!49 = distinct !{!49, !50, !51}
!50 = !DILocation(line: 21, column: 1, scope: !17)
!51 = !{!"llvm.loop.mustprogress"}
!52 = !DILocation(line: 22, column: 1, scope: !17)
