// gpuir's runtime, part 2 of 3: the `mgpu` functions that lowered host code calls, with MLIR 22's signatures.

void mgpuSetDefaultDevice(int32_t ordinal) {
  default_ordinal = ordinal;
  ON_DEVICE;
}

// Modules. A program "loads" them before `main`, when it cannot have chosen a device yet. So the driver gets a module
// only when a kernel of it is wanted, once for each device.

struct module {
  const void *image;
  bool is_assembly;
  int opt_level;
};

static struct loaded_module {
  const struct module *module;
  const struct device *device;
  void *handle;
  struct loaded_module *next;
} *loaded_modules;

static void *new_module(struct module contents) {
  struct module *module = new_record(sizeof *module);
  *module = contents;
  return module;
}

void *mgpuModuleLoad(const void *image, size_t bytes) {
  (void)bytes;
  return new_module((struct module){image, false, 0});
}

void *mgpuModuleLoadJIT(const void *assembly, int opt_level) {
  return new_module((struct module){assembly, true, opt_level});
}

static void *load_module(const struct module *module) {
  void *handle = NULL;
#if GPUIR_CUDA
  // A fat binary may hold PTX too, so the compiler's log is wanted for any image.
  char log[8192] = "";
  int options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES, JIT_OPTIMIZATION_LEVEL};
  void *values[] = {log, (void *)(sizeof log - 1), (void *)(intptr_t)module->opt_level};
  check(load_symbol, TRY(load, &handle, module->image, module->is_assembly ? 3 : 2, options, values), log);
#else
  if (module->is_assembly)
    fail("HIP cannot load assembly; compile the module to a code object");
  CALL(load, &handle, module->image);
#endif
  return handle;
}

// Unloads `only` from each device, or all modules if that is NULL. The caller holds the lock.
static void unload_modules(const void *only) {
  for (struct loaded_module **link = &loaded_modules, *loaded; (loaded = *link);) {
    if (only && loaded->module != only) {
      link = &loaded->next;
      continue;
    }
    ON(loaded->device);
    RELEASE(unload, loaded->handle);
    *link = loaded->next;
    free(loaded);
  }
}

void mgpuModuleUnload(void *module) {
  if (!module)
    return;
  pthread_mutex_lock(&lock);
  unload_modules(module);
  pthread_mutex_unlock(&lock);
  free(module);
}

void *mgpuModuleGetFunction(void *module, const char *name) {
  if (!module)
    fail("the kernel '%s' is launched before its module's constructor has run", name);
  ON_DEVICE;
  const struct device *device = visit.device;
  pthread_mutex_lock(&lock);
  struct loaded_module *loaded = loaded_modules;
  while (loaded && (loaded->module != module || loaded->device != device))
    loaded = loaded->next;
  if (!loaded) {
    loaded = new_record(sizeof *loaded);
    *loaded = (struct loaded_module){module, device, load_module(module), loaded_modules};
    loaded_modules = loaded;
  }
  pthread_mutex_unlock(&lock);
  void *function = NULL;
  check(get_function_symbol, TRY(get_function, &function, loaded->handle, name), name);
  return function;
}

// Launches.

static unsigned launch_size(intptr_t size) {
  if ((uintptr_t)size > UINT32_MAX)
    fail("a launch has the size %" PRIdPTR ", which is out of range", size);
  return (unsigned)size;
}

// Gives false for an empty grid, which has nothing to run but which drivers refuse.
static bool prepare_launch(void *function, intptr_t grid_x, intptr_t grid_y, intptr_t grid_z, int32_t shared) {
  if (!grid_x || !grid_y || !grid_z)
    return false;
#if GPUIR_CUDA
  // A kernel must opt in to more than 48 KiB in all, and how much it has statically is not known here.
  if (shared > 0)
    CALL(set_attribute, function, FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared);
#else
  (void)function, (void)shared;
#endif
  return true;
}

void mgpuLaunchKernel(void *function, intptr_t grid_x, intptr_t grid_y, intptr_t grid_z, intptr_t block_x,
                      intptr_t block_y, intptr_t block_z, int32_t shared, void *stream, void **params, void **extra,
                      size_t param_count) {
  (void)param_count;
  ON_DEVICE;
  if (prepare_launch(function, grid_x, grid_y, grid_z, shared))
    CALL(launch, function, launch_size(grid_x), launch_size(grid_y), launch_size(grid_z), launch_size(block_x),
         launch_size(block_y), launch_size(block_z), launch_size(shared), stream, params, extra);
}

void mgpuLaunchClusterKernel(void *function, intptr_t cluster_x, intptr_t cluster_y, intptr_t cluster_z,
                             intptr_t grid_x, intptr_t grid_y, intptr_t grid_z, intptr_t block_x, intptr_t block_y,
                             intptr_t block_z, int32_t shared, void *stream, void **params, void **extra) {
#if GPUIR_CUDA
  enum { PORTABLE_CLUSTER_BLOCKS = 8 };
  ON_DEVICE;
  if (!prepare_launch(function, grid_x, grid_y, grid_z, shared))
    return;
  struct launch_attribute cluster = {LAUNCH_CLUSTER_DIMENSION,
                                     {{launch_size(cluster_x), launch_size(cluster_y), launch_size(cluster_z)}}};
  struct launch_config config = {{launch_size(grid_x), launch_size(grid_y), launch_size(grid_z)},
                                 {launch_size(block_x), launch_size(block_y), launch_size(block_z)},
                                 launch_size(shared), stream, &cluster, 1};
  if ((uint64_t)cluster_x * cluster_y * cluster_z > PORTABLE_CLUSTER_BLOCKS)
    CALL(set_attribute, function, FUNC_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  CALL(launch_with, &config, function, params, extra);
#else
  if (cluster_x != 1 || cluster_y != 1 || cluster_z != 1)
    fail("clusters of more than one block cannot be launched through HIP");
  mgpuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, params, extra, 0);
#endif
}

// Streams and events.

void *mgpuStreamCreate(void) {
  ON_DEVICE;
  void *stream = NULL;
  CALL(stream_create, &stream, STREAM_NON_BLOCKING);
  return stream;
}

void mgpuStreamDestroy(void *stream) {
  ON_DEVICE_IF_ANY;
  if (visit.device)
    RELEASE(stream_destroy, stream);
}

void mgpuStreamSynchronize(void *stream) {
  ON_DEVICE;
  CALL(stream_synchronize, stream);
}

void mgpuStreamWaitEvent(void *stream, void *event) {
  ON_DEVICE;
  CALL(stream_wait, stream, event, 0);
}

void *mgpuEventCreate(void) {
  ON_DEVICE;
  void *event = NULL;
  CALL(event_create, &event, EVENT_DISABLE_TIMING);
  return event;
}

void mgpuEventDestroy(void *event) {
  ON_DEVICE_IF_ANY;
  if (visit.device)
    RELEASE(event_destroy, event);
}

void mgpuEventSynchronize(void *event) {
  ON_DEVICE;
  CALL(event_synchronize, event);
}

void mgpuEventRecord(void *event, void *stream) {
  ON_DEVICE;
  CALL(event_record, event, stream);
}

// Memory. A buffer may be empty, but drivers refuse the size 0.

void *mgpuMemAlloc(uint64_t bytes, void *stream, uint8_t is_host_shared) {
  (void)stream;
  void *address = NULL;
  ON_DEVICE;
  if (bytes && is_host_shared)
    CALL(allocate_managed, &address, bytes, MEM_ATTACH_GLOBAL);
  else if (bytes)
    CALL(allocate, &address, bytes);
  return address;
}

void mgpuMemFree(void *address, void *stream) {
  if (!address)
    return;
  ON_DEVICE_IF_ANY;
  if (!visit.device)
    return;
  // Freeing is not queued, and the work in the stream may still use the buffer.
  if (stream)
    RELEASE(stream_synchronize, stream);
  RELEASE(deallocate, address);
}

void mgpuMemcpy(void *to, const void *from, size_t bytes, void *stream) {
  ON_DEVICE;
  if (bytes)
    VENDOR(CALL(copy, to, from, bytes, stream), CALL(copy, to, from, bytes, MEMCPY_DEFAULT, stream));
}

// Lowered code does not extend a narrow argument, which some compilers expect of callers; hence the wide parameter.
void mgpuMemset16(void *to, uint32_t value, size_t count, void *stream) {
  ON_DEVICE;
  if (count)
    CALL(fill16, to, (uint16_t)value, count, stream);
}

void mgpuMemset32(void *to, uint32_t value, size_t count, void *stream) {
  ON_DEVICE;
  if (count)
    CALL(fill32, to, value, count, stream);
}

// Host memory.

static struct registered {
  char *start;
  uint64_t bytes;
  struct registered *next;
} *registered;

void mgpuMemHostRegister(void *address, uint64_t bytes) {
  ON_DEVICE;
  if (!bytes)
    return;
  CALL(host_register, address, bytes, HOST_REGISTER_PORTABLE | HOST_REGISTER_MAPPED);
  struct registered *range = new_record(sizeof *range);
  pthread_mutex_lock(&lock);
  *range = (struct registered){address, bytes, registered};
  registered = range;
  pthread_mutex_unlock(&lock);
}

// The link to the registered range that holds an address, or the list's end. The caller holds the lock.
static struct registered **range_of(const void *address) {
  struct registered **link = &registered;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->bytes)
    link = &(*link)->next;
  return link;
}

// Where the device sees registered memory. Lowered code asks for each pointer that it hands to an AMD kernel, and has
// a weak definition of its own for other runtimes.
void *gpuirDeviceAddress(char *address) {
  pthread_mutex_lock(&lock);
  struct registered *range = *range_of(address);
  char *start = range ? range->start : NULL;
  pthread_mutex_unlock(&lock);
  if (!start)
    return address;
  ON_DEVICE;
  void *mapped = NULL;
  CALL(device_address, &mapped, start, 0);
  return (char *)mapped + (address - start);
}

void mgpuMemHostUnregister(void *address) {
  pthread_mutex_lock(&lock);
  struct registered **link = range_of(address), *range = *link;
  if (range)
    *link = range->next;
  pthread_mutex_unlock(&lock);
  free(range);
  ON_DEVICE_IF_ANY;
  if (visit.device)
    RELEASE(host_unregister, address);
}

// A ranked memref. `shape` holds the sizes, then the strides.
struct host_memref {
  char *allocated, *aligned;
  int64_t offset, shape[];
};

// Gives the bytes from a memref's lowest element to the end of its highest, and sets `start` to the lowest.
static uint64_t span_of(int64_t rank, const struct host_memref *memref, int64_t element_bytes, char **start) {
  int64_t lowest = memref->offset, highest = memref->offset;
  for (int64_t dim = 0; dim < rank; dim++) {
    if (memref->shape[dim] == 0)
      return 0;
    int64_t reach = (memref->shape[dim] - 1) * memref->shape[rank + dim];
    *(reach < 0 ? &lowest : &highest) += reach;
  }
  *start = memref->aligned + lowest * element_bytes;
  return (uint64_t)((highest - lowest + 1) * element_bytes);
}

void mgpuMemHostRegisterMemRef(int64_t rank, const struct host_memref *memref, int64_t element_bytes) {
  char *start = NULL;
  uint64_t bytes = span_of(rank, memref, element_bytes, &start);
  mgpuMemHostRegister(start, bytes);
}

void mgpuMemHostUnregisterMemRef(int64_t rank, const struct host_memref *memref, int64_t element_bytes) {
  char *start = NULL;
  if (span_of(rank, memref, element_bytes, &start))
    mgpuMemHostUnregister(start);
}

// For devices that see registered memory at another address than the host does.
struct memref_1d {
  void *allocated, *aligned;
  int64_t offset, size, stride;
};

struct memref_1d mgpuMemGetDeviceMemRef1dFloat(void *allocated, float *aligned, int64_t offset, int64_t size,
                                               int64_t stride) {
  (void)allocated;
  void *first = NULL;
  ON_DEVICE;
  CALL(device_address, &first, aligned + offset, 0);
  float *base = (float *)first - offset;
  return (struct memref_1d){base, base, offset, size, stride};
}

struct memref_1d mgpuMemGetDeviceMemRef1dInt32(void *allocated, int32_t *aligned, int64_t offset, int64_t size,
                                               int64_t stride) {
  return mgpuMemGetDeviceMemRef1dFloat(allocated, (float *)aligned, offset, size, stride);
}

#if GPUIR_CUDA
// Describes a memref to the tensor memory accelerator. The description is in device memory, and is never freed.
void *mgpuTensorMapEncodeTiledMemref(int64_t rank, const struct host_memref *memref, int type, int interleave,
                                     int swizzle, int promotion, int fill, const int64_t *box_sizes) {
  enum { MAX_RANK = 5 };
  static const int64_t ELEMENT_BYTES[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  if (rank < 1 || rank > MAX_RANK || (size_t)type >= sizeof ELEMENT_BYTES / sizeof *ELEMENT_BYTES)
    fail("a tensor map cannot have the rank %" PRId64 " and the data type %d", rank, type);
  if (memref->shape[2 * rank - 1] != 1)
    fail("a tensor map needs a memref whose last stride is 1");
  // The driver lists dimensions from the innermost, and takes no stride for that one.
  uint64_t sizes[MAX_RANK], strides[MAX_RANK + 1] = {0};
  unsigned box[MAX_RANK], steps[MAX_RANK];
  for (int64_t i = 0, dim = rank - 1; i < rank; i++, dim--) {
    sizes[i] = (uint64_t)memref->shape[dim];
    strides[i] = (uint64_t)(memref->shape[rank + dim] * ELEMENT_BYTES[type]);
    box[i] = (unsigned)box_sizes[dim];
    steps[i] = 1;
  }
  _Alignas(128) char map[128];
  ON_DEVICE;
  void *stream = mgpuStreamCreate(), *copy = mgpuMemAlloc(sizeof map, stream, false);
  CALL(encode_tiled, map, type, (unsigned)rank, memref->aligned + memref->offset * ELEMENT_BYTES[type], sizes,
       strides + 1, box, steps, interleave, swizzle, promotion, fill);
  mgpuMemcpy(copy, map, sizeof map, stream);
  mgpuStreamSynchronize(stream);
  mgpuStreamDestroy(stream);
  return copy;
}
#endif
