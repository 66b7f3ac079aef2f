// Rewrites of optimized IR that keep LLVM's back ends from changing its results.

#pragma once

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace {

using namespace llvm;

// NVPTX makes a large load that is only stored into a forward loop over bytes, at the place of the store. That is wrong
// if the source changes in between or overlaps the destination. A freeze hides the pair from it.
void keepLargeCopiesWhole(Module &module) {
  const uint64_t smallestLoop = 128;
  auto isSafeAsLoop = [](LoadInst *load, StoreInst *store) {
    Value *from = getUnderlyingObject(load->getPointerOperand()), *to = getUnderlyingObject(store->getPointerOperand());
    return load->getNextNode() == store && from != to && isIdentifiedObject(from) && isIdentifiedObject(to);
  };
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *store = dyn_cast<StoreInst>(&instruction);
      auto *load = store ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
      if (load && load->hasOneUse() && !isSafeAsLoop(load, store) &&
          module.getDataLayout().getTypeStoreSize(load->getType()).getKnownMinValue() >= smallestLoop)
        store->setOperand(0, new FreezeInst(load, "", store->getIterator()));
    }
}

bool hasBFloatFma(StringRef chip) {
  unsigned version = 0;
  return chip.consume_front("sm_") && !chip.consumeInteger(10, version) && version >= 80;
}

// Back ends compute a bf16 `fma` in f32, whose rounding can land on a tie of bf16. In f64 the product is exact, and a
// sum that is rounded to odd is never a false tie.
void roundBFloatFmaOnce(Module &module) {
  for (Function &intrinsic : module) {
    if (intrinsic.getIntrinsicID() != Intrinsic::fma || !intrinsic.getReturnType()->getScalarType()->isBFloatTy())
      continue;
    for (User *user : make_early_inc_range(intrinsic.users())) {
      auto *call = cast<CallInst>(user);
      if (call->hasApproxFunc())
        continue;
      IRBuilder<> b(call);
      Type *wide = call->getType()->getWithNewType(b.getDoubleTy()), *words = wide->getWithNewType(b.getInt64Ty());
      auto operand = [&](unsigned position) { return b.CreateFPExt(call->getArgOperand(position), wide); };
      Value *left = operand(0), *right = operand(1), *addend = operand(2);
      Value *product = b.CreateFMul(left, right), *sum = b.CreateFAdd(product, addend);
      Value *taken = b.CreateFSub(sum, product), *lostOfAddend = b.CreateFSub(addend, taken);
      Value *lost = b.CreateFAdd(b.CreateFSub(product, b.CreateFSub(sum, taken)), lostOfAddend);
      Value *bits = b.CreateBitCast(sum, words);
      Value *towardZero = b.CreateSub(bits, b.CreateLShr(b.CreateXor(bits, b.CreateBitCast(lost, words)), 63));
      Value *odd = b.CreateBitCast(b.CreateOr(towardZero, 1), wide);
      Value *isInexact = b.CreateFCmpONE(lost, ConstantFP::getZero(wide));
      call->replaceAllUsesWith(b.CreateFPTrunc(b.CreateSelect(isInexact, odd, sum), call->getType()));
      call->eraseFromParent();
    }
  }
}

} // namespace
