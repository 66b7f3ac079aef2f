// What the worker needs of LLVM and lld that their C interfaces lack. shim.rs declares and wraps each function.

#include "library_cache.h"
#include "mends.h"
#include "lld/Common/Driver.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

LLD_HAS_DRIVER(elf)

// lld initializes every back end, and its link-time optimizer refers to Polly. Empty definitions keep them out of the
// program, which then starts in half the time.
#define OMIT_PART(name, part) extern "C" void LLVMInitialize##name##part() {}
#define OMIT(name)                                                                                                     \
  OMIT_PART(name, TargetInfo) OMIT_PART(name, Target) OMIT_PART(name, TargetMC) OMIT_PART(name, AsmPrinter)            \
  OMIT_PART(name, AsmParser)
OMITTED_BACK_ENDS
PassPluginLibraryInfo getPollyPluginInfo() { return {}; }

struct Bytes {
  const char *data;
  size_t size;
  StringRef text() const { return {data, size}; }
};

using Sink = const void *;
extern "C" void gpuir_push(Sink sink, Bytes bytes);

namespace {

void push(Sink sink, const Twine &text) {
  std::string bytes = text.str();
  gpuir_push(sink, {bytes.data(), bytes.size()});
}

struct CapturingHandler : DiagnosticHandler {
  Sink errors, warnings;
  CapturingHandler(Sink errors, Sink warnings) : errors(errors), warnings(warnings) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    Sink sink = info.getSeverity() == DS_Error ? errors : info.getSeverity() == DS_Warning ? warnings : nullptr;
    if (sink) {
      std::string text;
      raw_string_ostream stream(text);
      DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
      push(sink, text);
    }
    return true;
  }
};

// AMD chips have a stack only in the private address space, while MLIR allocates in address space 0 by default.
void moveAllocasToStackAddressSpace(Module &module) {
  unsigned space = module.getDataLayout().getAllocaAddrSpace();
  for (Function &function : module) {
    SmallVector<AllocaInst *> misplaced;
    for (Instruction &instruction : instructions(function))
      if (auto *alloca = dyn_cast<AllocaInst>(&instruction); alloca && space && !alloca->getAddressSpace())
        misplaced.push_back(alloca);
    for (AllocaInst *alloca : misplaced) {
      // A lifetime marker takes only an alloca itself.
      for (User *user : make_early_inc_range(alloca->users()))
        if (cast<Instruction>(user)->isLifetimeStartOrEnd())
          cast<Instruction>(user)->eraseFromParent();
      auto at = alloca->getIterator();
      auto *moved = new AllocaInst(alloca->getAllocatedType(), space, alloca->getArraySize(), alloca->getAlign(), "", at);
      alloca->replaceAllUsesWith(new AddrSpaceCastInst(moved, alloca->getType(), "", at));
      alloca->eraseFromParent();
    }
  }
}

void linkWhatIsNeeded(Module *module, std::unique_ptr<Module> library, Sink errors) {
  if (module->getTargetTriple().isAMDGPU())
    for (const char *name : {"opencl.ocl.version", "llvm.ident"})
      if (NamedMDNode *noise = library->getNamedMetadata(name))
        library->eraseNamedMetadata(noise);
  library->setDataLayout(module->getDataLayout());
  library->setTargetTriple(module->getTargetTriple());
  auto internalize = [](Module &linked, const StringSet<> &added) {
    internalizeModule(linked, [&](const GlobalValue &value) { return !added.contains(value.getName()); });
  };
  if (Linker::linkModules(*module, std::move(library), Linker::LinkOnlyNeeded, internalize))
    push(errors, "Unrecoverable failure during bitcode linking.");
}

} // namespace

extern "C" {

void gpuir_set_options(const Bytes *options, size_t count, Sink errors) {
  std::vector<std::string> words;
  for (const Bytes &option : ArrayRef(options, count))
    if (option.text() != "-mllvm")
      words.push_back(option.text().str());
  std::vector<const char *> args = {"LLVM"};
  for (const std::string &word : words)
    args.push_back(word.c_str());
  std::string log;
  raw_string_ostream logStream(log);
  if (!cl::ParseCommandLineOptions(args.size(), args.data(), "", &logStream))
    push(errors, "invalid options '" + join(words, " ") + "': " + StringRef(log).split("  Try:").first);
}

// LLVM's own pass answers 0 to all but two questions, which gives libdevice's approximate roots and quotients.
void gpuir_answer_reflection(Module *module, Bytes name, uint32_t value) {
  for (const char *function : {"__nvvm_reflect", "llvm.nvvm.reflect"})
    if (Function *reflect = module->getFunction(function))
      for (User *user : make_early_inc_range(reflect->users())) {
        auto *call = dyn_cast<CallInst>(user);
        StringRef asked;
        if (call && call->arg_size() == 1 && call->getType()->isIntegerTy() &&
            getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), asked) && asked == name.text()) {
          call->replaceAllUsesWith(ConstantInt::get(call->getType(), value));
          call->eraseFromParent();
        }
      }
}

// What nvcc's --use_fast_math allows. Infinities, NaNs and the order of sums are kept.
void gpuir_allow_approximations(Module *module) {
  for (Function &function : *module)
    for (Instruction &instruction : instructions(function))
      if (isa<FPMathOperator>(instruction)) {
        instruction.setHasApproxFunc(true);
        instruction.setHasAllowContract(true);
      }
}

void gpuir_initialize_host() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
}

// LLVM's default is the old .ctors section, whose constructors never run in a program that lld has linked.
void gpuir_use_init_array(TargetMachine *machine) { machine->Options.UseInitArray = true; }

void gpuir_declare(Bytes name, Bytes signature, Sink fullName, Sink types, Sink attributes, Sink errors) {
  Intrinsic::ID id = name.text().starts_with("llvm.") ? Intrinsic::lookupIntrinsicID(name.text()) : 0;
  if (!id)
    return push(errors, "could not find LLVM intrinsic: \"" + name.text() + "\"");
  LLVMContext context;
  Module module("", context);
  SMDiagnostic error;
  SmallVector<Type *> overloads;
  if (Intrinsic::isOverloaded(id)) {
    auto *type = dyn_cast_if_present<FunctionType>(parseType(signature.text().str(), error, module));
    SmallVector<Intrinsic::IITDescriptor> table;
    Intrinsic::getIntrinsicInfoTableEntries(id, table);
    ArrayRef<Intrinsic::IITDescriptor> rest = table;
    if (!type || Intrinsic::matchIntrinsicSignature(type, rest, overloads) != Intrinsic::MatchIntrinsicTypes_Match)
      return;
  }
  Function *function = Intrinsic::getOrInsertDeclaration(&module, id, overloads);
  push(fullName, function->getName());
  for (Type *type : function->getFunctionType()->subtypes())
    push(types, to_string(*type));
  if (function->isVarArg())
    push(types, "...");
  for (unsigned index : function->getAttributes().indexes())
    push(attributes, function->getAttributes().getAsString(index));
}

void gpuir_capture_diagnostics(LLVMContext *context, Sink errors, Sink warnings) {
  context->setDiagnosticHandler(std::make_unique<CapturingHandler>(errors, warnings));
}

Module *gpuir_parse(LLVMContext *context, Bytes text, Sink errors) {
  SMDiagnostic error;
  std::unique_ptr<Module> module =
      parseAssembly(*MemoryBuffer::getMemBufferCopy(text.text(), "LLVMDialectModule"), error, *context);
  if (!module) {
    std::string log;
    raw_string_ostream logStream(log);
    error.print(nullptr, logStream, false);
    push(errors, log);
  }
  return module.release();
}

// Some optimizations depend on the order of uses. MLIR builds blocks in reverse post-order and fills in phis last, while
// the parser goes down the text.
void gpuir_order_uses_as_built(Module *module) {
  auto useAgain = [](Instruction &instruction) {
    for (Use &use : instruction.operands())
      use.set(use.get());
  };
  for (Function &function : *module) {
    if (function.isDeclaration())
      continue;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block)
        useAgain(instruction);
    for (BasicBlock &block : function)
      for (PHINode &phi : block.phis())
        useAgain(phi);
  }
}

void gpuir_link_library(Module *module, Bytes path, Sink errors) {
  SMDiagnostic error;
  if (std::unique_ptr<Module> library = getLazyIRFileModule(path.text(), error, module->getContext()))
    return linkWhatIsNeeded(module, std::move(library), errors);
  push(errors, "Failed loading file from " + path.text() + ", error: " + error.getMessage());
}

void gpuir_link_device_library(Module *module, Bytes path, Sink errors) {
  Expected<std::unique_ptr<Module>> library = gpuir::CachedLibrary::partFor(*module, path.text());
  if (library)
    return linkWhatIsNeeded(module, std::move(*library), errors);
  push(errors, "Failed loading file from " + path.text() + ", error: " + toString(library.takeError()));
}

void gpuir_link_text(Module *module, Bytes text, Sink errors) {
  SMDiagnostic error;
  if (std::unique_ptr<Module> library = parseAssemblyString(text.text().str(), error, module->getContext()))
    return linkWhatIsNeeded(module, std::move(library), errors);
  push(errors, error.getMessage());
}

// LLVMRunPasses turns vectorizing off at O1; MLIR does not.
void gpuir_optimize(Module *module, TargetMachine *machine, uint32_t level) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = tuning.LoopVectorization = tuning.SLPVectorization = true;
  PassBuilder builder(machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  OptimizationLevel levels[] = {OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
                                OptimizationLevel::O3};
  builder.buildPerModuleDefaultPipeline(levels[std::min(level, 3u)]).run(*module, modules);
  moveAllocasToStackAddressSpace(*module);
  if (module->getTargetTriple().isNVPTX())
    keepLargeCopiesWhole(*module);
  if (!module->getTargetTriple().isNVPTX() || !hasBFloatFma(machine->getTargetCPU()))
    roundBFloatFmaOnce(*module);
}

void gpuir_assemble(Bytes assembly, TargetMachine *machine, Sink object, Sink errors) {
  const Target &target = machine->getTarget();
  const MCSubtargetInfo &subtarget = *machine->getMCSubtargetInfo();
  const MCInstrInfo &instructions = *machine->getMCInstrInfo();
  const MCTargetOptions options;

  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(assembly.text(), "<assembly>"), SMLoc());
  std::string log;
  raw_string_ostream logStream(log);
  sources.setDiagHandler(
      [](const SMDiagnostic &error, void *stream) { error.print(nullptr, *static_cast<raw_ostream *>(stream), false); },
      &logStream);
  MCContext context(machine->getTargetTriple(), machine->getMCAsmInfo(), machine->getMCRegisterInfo(), &subtarget,
                    &sources);
  context.setDiagnosticHandler([&](const SMDiagnostic &error, bool, const SourceMgr &, std::vector<const MDNode *> &) {
    error.print(nullptr, logStream, false);
  });
  std::unique_ptr<MCObjectFileInfo> sections(target.createMCObjectFileInfo(context, /*PIC=*/false));
  context.setObjectFileInfo(sections.get());

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  std::unique_ptr<MCAsmBackend> backend(target.createMCAsmBackend(subtarget, *machine->getMCRegisterInfo(), options));
  std::unique_ptr<MCObjectWriter> writer = backend->createObjectWriter(stream);
  std::unique_ptr<MCCodeEmitter> emitter(target.createMCCodeEmitter(instructions, context));
  std::unique_ptr<MCStreamer> streamer(target.createMCObjectStreamer(
      machine->getTargetTriple(), context, std::move(backend), std::move(writer), std::move(emitter), subtarget));
  std::unique_ptr<MCAsmParser> parser(createMCAsmParser(sources, context, *streamer, *machine->getMCAsmInfo()));
  std::unique_ptr<MCTargetAsmParser> targetParser(target.createMCAsmParser(subtarget, *parser, instructions, options));
  if (!targetParser)
    return push(errors, "assembler initialization error");
  parser->setTargetParser(*targetParser);
  if (parser->Run(/*NoInitialTextSection=*/false) || context.hadError())
    return push(errors, "the assembler failed: " + log);
  push(object, bytes);
}

void gpuir_link_shared_object(Bytes input, Bytes output, Sink errors) {
  std::string inputPath = input.text().str(), outputPath = output.text().str(), log;
  raw_string_ostream logStream(log);
  const char *args[] = {"ld.lld", "-shared", "--threads=1", inputPath.c_str(), "-o", outputPath.c_str()};
  if (lld::lldMain(args, logStream, logStream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    push(errors, "lld invocation failed: " + log);
}

} // extern "C"
