// gpuir's runtime, part 1 of 3: loads the GPU driver and makes a thread's device current for each call.
//
// The parts are driver.c, gpu.c and print.c, compiled as one file in that order, with GPUIR_CUDA set to 1 for the CUDA
// driver API or 0 for HIP. No vendor's header is needed: the table below declares what is used.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if GPUIR_CUDA
#define VENDOR(cuda, hip) cuda
#else
#define VENDOR(cuda, hip) hip
#endif

// A function of the driver: our name, CUDA's symbol, HIP's symbol, and the parameters. It returns 0 or an error code.
// CUDA's device addresses are 64-bit integers, which are passed as pointers are.
#define ENTRY(name, cuda, hip, ...)                                                                                    \
  typedef int name##_type(__VA_ARGS__);                                                                                \
  static const char name##_symbol[] = VENDOR(#cuda, #hip);

ENTRY(init, cuInit, hipInit, unsigned flags)
ENTRY(unload, cuModuleUnload, hipModuleUnload, void *module)
ENTRY(get_function, cuModuleGetFunction, hipModuleGetFunction, void **function, void *module, const char *name)
ENTRY(launch, cuLaunchKernel, hipModuleLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **params, void **extra)
ENTRY(stream_create, cuStreamCreate, hipStreamCreateWithFlags, void **stream, unsigned flags)
ENTRY(stream_destroy, cuStreamDestroy_v2, hipStreamDestroy, void *stream)
ENTRY(stream_synchronize, cuStreamSynchronize, hipStreamSynchronize, void *stream)
ENTRY(stream_wait, cuStreamWaitEvent, hipStreamWaitEvent, void *stream, void *event, unsigned flags)
ENTRY(event_create, cuEventCreate, hipEventCreateWithFlags, void **event, unsigned flags)
ENTRY(event_destroy, cuEventDestroy_v2, hipEventDestroy, void *event)
ENTRY(event_synchronize, cuEventSynchronize, hipEventSynchronize, void *event)
ENTRY(event_record, cuEventRecord, hipEventRecord, void *event, void *stream)
ENTRY(allocate, cuMemAlloc_v2, hipMalloc, void **address, size_t bytes)
ENTRY(allocate_managed, cuMemAllocManaged, hipMallocManaged, void **address, size_t bytes, unsigned flags)
ENTRY(deallocate, cuMemFree_v2, hipFree, void *address)
ENTRY(fill16, cuMemsetD16Async, hipMemsetD16Async, void *to, unsigned short value, size_t count, void *stream)
ENTRY(fill32, cuMemsetD32Async, hipMemsetD32Async, void *to, unsigned value, size_t count, void *stream)
ENTRY(host_register, cuMemHostRegister_v2, hipHostRegister, void *address, size_t bytes, unsigned flags)
ENTRY(host_unregister, cuMemHostUnregister, hipHostUnregister, void *address)
ENTRY(device_address, cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer, void **device, void *host, unsigned flags)

// The two vendors agree on these values.
enum { ERROR_DEINITIALIZED = 4 };
enum { STREAM_NON_BLOCKING = 1, EVENT_DISABLE_TIMING = 2, MEM_ATTACH_GLOBAL = 1 };
enum { HOST_REGISTER_PORTABLE = 1, HOST_REGISTER_MAPPED = 2 };

#if GPUIR_CUDA
enum { JIT_ERROR_LOG_BUFFER = 5, JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6, JIT_OPTIMIZATION_LEVEL = 7 };
enum { FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, FUNC_NON_PORTABLE_CLUSTER_SIZE_ALLOWED = 14 };
enum { LAUNCH_CLUSTER_DIMENSION = 4 };

struct launch_attribute {
  int id;
  union {
    unsigned cluster[3];
    uint64_t padding[8];
  } value;
};

struct launch_config {
  unsigned grid[3], block[3], shared;
  void *stream;
  struct launch_attribute *attributes;
  unsigned attribute_count;
};

ENTRY(error_name, cuGetErrorName, , int code, const char **text)
ENTRY(error_string, cuGetErrorString, , int code, const char **text)
ENTRY(get_device, cuDeviceGet, , int *device, int ordinal)
ENTRY(retain_context, cuDevicePrimaryCtxRetain, , void **context, int device)
ENTRY(release_context, cuDevicePrimaryCtxRelease_v2, , int device)
ENTRY(get_context, cuCtxGetCurrent, , void **context)
ENTRY(set_context, cuCtxSetCurrent, , void *context)
ENTRY(load, cuModuleLoadDataEx, , void **module, const void *image, unsigned count, int *options, void **values)
ENTRY(set_attribute, cuFuncSetAttribute, , void *function, int attribute, int value)
ENTRY(launch_with, cuLaunchKernelEx, , const struct launch_config *, void *function, void **params, void **extra)
ENTRY(copy, cuMemcpyAsync, , void *to, const void *from, size_t bytes, void *stream)
ENTRY(encode_tiled, cuTensorMapEncodeTiled, , void *map, int type, unsigned rank, void *address, const uint64_t *sizes,
      const uint64_t *strides, const unsigned *box, const unsigned *steps, int interleave, int swizzle, int promotion,
      int fill)
#else
enum { MEMCPY_DEFAULT = 4 };

typedef const char *error_name_type(int code), *error_string_type(int code);
static const char error_name_symbol[] = "hipGetErrorName", error_string_symbol[] = "hipGetErrorString";
ENTRY(get_device, , hipGetDevice, int *ordinal)
ENTRY(set_device, , hipSetDevice, int ordinal)
ENTRY(load, , hipModuleLoadData, void **module, const void *image)
ENTRY(copy, , hipMemcpyAsync, void *to, const void *from, size_t bytes, int kind, void *stream)
#endif

// Each symbol is looked up when it is called, so an old driver serves a program that needs nothing new.
#define TRY(name, ...) ((name##_type *)find_symbol(name##_symbol))(__VA_ARGS__)
#define CALL(name, ...) check(name##_symbol, TRY(name, __VA_ARGS__), "")
// For clean-up, which has nothing to do if the driver has shut down first.
#define RELEASE(name, ...) check_release(name##_symbol, TRY(name, __VA_ARGS__))

// Exit handlers are skipped, since they would call the driver that has just failed.
__attribute__((noreturn, format(printf, 1, 2))) static void fail(const char *format, ...) {
  fflush(NULL);
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _Exit(1);
}

static void *new_record(size_t bytes) {
  void *record = calloc(1, bytes);
  if (!record)
    fail("out of host memory");
  return record;
}

static void *driver;

static void *find_symbol(const char *name) {
  void *symbol = dlsym(driver, name);
  if (!symbol)
    fail("the " VENDOR("CUDA", "HIP") " driver has no %s; it may be too old", name);
  return symbol;
}

static void check(const char *call, int code, const char *detail) {
  if (code == 0)
    return;
  const char *name = NULL, *text = NULL;
#if GPUIR_CUDA
  TRY(error_name, code, &name);
  TRY(error_string, code, &text);
#else
  name = TRY(error_name, code);
  text = TRY(error_string, code);
#endif
  fail("%s failed: %s (%s, %d)%s%s", call, text ? text : "unknown error", name ? name : "no name", code,
       *detail ? "\n" : "", detail);
}

static void check_release(const char *call, int code) {
  if (code != ERROR_DEINITIALIZED)
    check(call, code, "");
}

static void open_driver(void) {
  const char *chosen = secure_getenv("GPUIR_DRIVER");
  if (chosen && *chosen) {
    if (!(driver = dlopen(chosen, RTLD_NOW)))
      fail("cannot load the " VENDOR("CUDA", "HIP") " driver that GPUIR_DRIVER names: %s", dlerror());
    return;
  }
#if GPUIR_CUDA
  const char *names[] = {"libcuda.so.1"};
#else
  const char *root = secure_getenv("ROCM_PATH");
  char installed[4096];
  snprintf(installed, sizeof installed, "%s/lib/libamdhip64.so", root && *root ? root : "/opt/rocm");
  const char *names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so", installed};
#endif
  const char *error = NULL;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if ((driver = dlopen(names[i], RTLD_NOW)))
      return;
    // An error about another file means that this library is there, and lacks one that it needs.
    if (!strstr(error = dlerror(), names[i]))
      break;
  }
  fail("cannot load the " VENDOR("CUDA", "HIP") " driver: %s\nInstall it, or set GPUIR_DRIVER to its path.\n"
       "With no GPU, use `gpuir run --simulate`, or set GPUIR_SIMULATE=1 for gpuir-opt and gpuir-runner.",
       error);
}

// A device that the program has used. Only CUDA has a handle and a context for it.
struct device {
  int ordinal, handle;
  void *context;
  struct device *next;
};

// Guards `driver`, `has_shut_down`, and the lists of devices, loaded modules and registered memory.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *devices;
static bool has_shut_down;
static _Thread_local int default_ordinal;

// A time during which a device is current. What the caller had is put back after it.
struct visit {
  const struct device *device;
  VENDOR(void *, int) before;
  bool has_switched;
};

static struct visit begin_visit(const struct device *device) {
  struct visit visit = {.device = device};
  if (!device)
    return visit;
  VENDOR(RELEASE(get_context, &visit.before), RELEASE(get_device, &visit.before));
  if ((visit.has_switched = visit.before != VENDOR(device->context, device->ordinal)))
    VENDOR(RELEASE(set_context, device->context), RELEASE(set_device, device->ordinal));
  return visit;
}

static void end_visit(const struct visit *visit) {
  if (visit->has_switched)
    VENDOR(RELEASE(set_context, visit->before), RELEASE(set_device, visit->before));
}

// Each makes a device current until the end of the block, and names it in `visit.device`.
#define ON(device) __attribute__((cleanup(end_visit))) const struct visit visit = begin_visit(device)
#define ON_DEVICE ON(required_device())
#define ON_DEVICE_IF_ANY ON(default_device())

static void unload_modules(const void *only);

// The driver was loaded after the program started, so its own exit handlers run before the program's destructors, and
// by then it cannot be called. This handler is registered after the driver's, and so runs before them.
static void shut_down(void) {
  pthread_mutex_lock(&lock);
  unload_modules(NULL);
#if GPUIR_CUDA
  for (struct device *device = devices; device; device = device->next)
    RELEASE(release_context, device->handle);
#endif
  has_shut_down = true;
  pthread_mutex_unlock(&lock);
}

static struct device *open_device(int ordinal) {
  bool is_first = !driver;
  if (is_first) {
    open_driver();
    CALL(init, 0);
  }
  struct device *device = new_record(sizeof *device);
  *device = (struct device){.ordinal = ordinal, .next = devices};
#if GPUIR_CUDA
  CALL(get_device, &device->handle, ordinal);
  CALL(retain_context, &device->context, device->handle);
#else
  // HIP's first call for a device sets up state that its exit handler ends.
  ON(device);
#endif
  if (is_first)
    atexit(shut_down);
  return devices = device;
}

// This thread's device, or NULL once the program is exiting and all has been released.
static struct device *default_device(void) {
  pthread_mutex_lock(&lock);
  struct device *device = devices;
  while (device && device->ordinal != default_ordinal)
    device = device->next;
  device = has_shut_down ? NULL : device ? device : open_device(default_ordinal);
  pthread_mutex_unlock(&lock);
  return device;
}

static struct device *required_device(void) {
  struct device *device = default_device();
  if (!device)
    fail("the GPU cannot be used while the program exits");
  return device;
}
