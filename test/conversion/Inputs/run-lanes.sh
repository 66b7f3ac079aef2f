# Lowers the module in $1 for a chip, and runs it against the simulator in $2.o.
set -eo pipefail
input=$1 work=$2 width=$3 chip=$4 features=$5
[[ $chip == sm_* ]] && conversion=convert-gpu-to-nvvm || conversion="convert-gpu-to-rocdl{chipset=$chip}"
passes="gpu-expand-portable-ops{chip=$chip features=$features},convert-scf-to-cf,$conversion,reconcile-unrealized-casts"
# The vendor's intrinsics become plain functions, without the attributes that only intrinsics may have.
gpuir-opt "$input" --no-implicit-module --pass-pipeline="gpu.module($passes)" |
  gpuir-translate --no-implicit-module --mlir-to-llvmir |
  sed -E '/^(target|attributes) /d; s/ (#[0-9]+|immarg)//g; s/@llvm\.(amdgcn|nvvm)\./@simulated./' |
  llc -O0 -filetype=obj -relocation-model=pic -o "$work.lowered.o"
c++ -pthread "$work.o" "$work.lowered.o" -o "$work.exe"
"$work.exe" "$width" "$chip"
