// Calls the kernel of arguments.mlir through its headers.

#include "device.gfx1100.h"
#include "device.gfx942.h"
#include "device.sm_90.h"
#include "fill_kernel.gfx942.h"

int main(void) {
  void *device = load_device_gfx942(), *rows = mgpuMemAlloc(30, NULL, false);
  int32_t *view = (int32_t *)mgpuMemAlloc(160, NULL, false);
  const float vector[4] = {1, 2, 3, 4};
  gpuir_launch launch = {{2, 1, 1}, {64, 1, 1}, 0, NULL};
  launch_device_mixed(device, launch, rows, 3, 5, true, vector, view, 2, 4, 77, 0x3C00);
  mgpuModuleUnload(device);
}
