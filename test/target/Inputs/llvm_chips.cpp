// Prints what clang knows of each AMD chip: its name, its canonical name and its features.

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

#include <cstdio>

using namespace llvm;

void describe(const Triple &triple, StringRef name) {
  StringMap<bool> features;
  AMDGPU::fillAMDGPUFeatureMap(name, triple, features);
  std::printf("%s %s", name.str().c_str(), AMDGPU::getCanonicalArchName(triple, name).str().c_str());
  for (const auto &feature : features)
    std::printf(" %c%s", feature.second ? '+' : '-', feature.first().str().c_str());
  std::puts("");
}

int main() {
  SmallVector<StringRef> amdgcn, r600;
  AMDGPU::fillValidArchListAMDGCN(amdgcn);
  AMDGPU::fillValidArchListR600(r600);
  for (StringRef name : amdgcn)
    describe(Triple("amdgcn-amd-amdhsa"), name);
  for (StringRef name : r600)
    describe(Triple("r600"), name);
}
