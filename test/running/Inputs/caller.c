// Calls the functions of own-link.mlir, and those of the runtime that the other tests do not reach.

#include <stdint.h>
#include <stdio.h>

struct memref {
  int32_t *allocated, *aligned;
  int64_t offset, size, stride;
};

void launch(int64_t blocks);
void describe(void);
void mgpuMemHostRegister(void *address, uint64_t bytes);
struct memref mgpuMemGetDeviceMemRef1dInt32(int32_t *, int32_t *, int64_t offset, int64_t size, int64_t stride);
void *mgpuEventCreate(void);
void mgpuEventSynchronize(void *event);

int main(void) {
  launch(7);
  describe();
  int32_t values[] = {5, 6, 7, 8};
  mgpuMemHostRegister(values + 1, 3 * sizeof *values);
  struct memref mapped = mgpuMemGetDeviceMemRef1dInt32(values, values, 1, 3, 1);
  printf("first element %d\n", mapped.aligned[mapped.offset]);
  mgpuEventSynchronize(mgpuEventCreate());
}
