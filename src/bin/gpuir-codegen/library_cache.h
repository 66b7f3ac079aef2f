// The parts of the device libraries that jobs have needed. Reading a whole library's declarations takes a third as long
// as compiling a small kernel, and a parsed module cannot outlive its job's context, so the parts are kept as bitcode.

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace gpuir {
using namespace llvm;

class CachedLibrary {
public:
  // At least what `user` needs of the file, in the file's order, so that linking it gives what linking the file does.
  static Expected<std::unique_ptr<Module>> partFor(const Module &user, StringRef path) {
    static std::map<std::string, CachedLibrary> known;
    ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
    if (!file)
      return createStringError("Could not open input file: " + file.getError().message());
    CachedLibrary &library = known[path.str()];
    uint64_t digest = xxh3_64bits((*file)->getBuffer());
    bool isCurrent = library.digest == digest;
    if (!isCurrent)
      library = {};
    auto isLeftOut = [&](const GlobalValue &value) {
      return value.isDeclaration() && library.leftOut.contains(value.getName());
    };
    if (!isCurrent || any_of(user.global_values(), isLeftOut)) {
      library.digest.reset();
      if (Error error = library.read(user, std::move(*file)))
        return error;
      library.digest = digest;
    }
    return getLazyBitcodeModule(MemoryBufferRef(library.bitcode, path), user.getContext());
  }

private:
  std::optional<uint64_t> digest;
  // What jobs have asked for, and the definitions that `bitcode` lacks.
  StringSet<> wanted, leftOut;
  std::string bitcode;

  Error read(const Module &user, std::unique_ptr<MemoryBuffer> file) {
    LLVMContext context;
    SMDiagnostic fault;
    std::unique_ptr<Module> module = getLazyIRModule(std::move(file), fault, context);
    if (!module)
      return createStringError(fault.getMessage());
    SetVector<Constant *> reached;
    for (GlobalValue &value : module->global_values()) {
      if (GlobalValue *asked = user.getNamedValue(value.getName()); asked && asked->isDeclaration())
        wanted.insert(value.getName());
      if (wanted.contains(value.getName()) || value.hasAppendingLinkage() || value.hasComdat())
        reached.insert(&value);
    }
    if (Error error = addWhatTheyUse(reached))
      return error;
    if (Error error = dropAllBut(reached, *module))
      return error;
    bitcode.clear();
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(*module, stream, /*ShouldPreserveUseListOrder=*/true);
    return Error::success();
  }

  static Error addWhatTheyUse(SetVector<Constant *> &reached) {
    auto addOperands = [&](User &user) {
      for (Value *operand : user.operands())
        if (auto *constant = dyn_cast_if_present<Constant>(operand))
          reached.insert(constant);
    };
    for (size_t next = 0; next < reached.size(); next++) {
      if (auto *function = dyn_cast<Function>(reached[next])) {
        if (Error error = function->materialize())
          return error;
        for_each(instructions(function), addOperands);
      }
      addOperands(*reached[next]);
    }
    return Error::success();
  }

  Error dropAllBut(const SetVector<Constant *> &reached, Module &module) {
    leftOut.clear();
    for (GlobalValue &value : module.global_values())
      if (!reached.contains(&value) && !value.isDeclaration()) {
        leftOut.insert(value.getName());
        if (auto *function = dyn_cast<Function>(&value))
          function->deleteBody();
        else
          value.dropAllReferences();
      }
    // The reader refers to old intrinsics until it has finished.
    if (Error error = module.materializeAll())
      return error;
    SmallVector<GlobalValue *> dropped;
    for (GlobalValue &value : module.global_values()) {
      value.removeDeadConstantUsers();
      if (!reached.contains(&value) && value.use_empty())
        dropped.push_back(&value);
    }
    for (GlobalValue *value : dropped)
      value->eraseFromParent();
    return Error::success();
  }
};

} // namespace gpuir
