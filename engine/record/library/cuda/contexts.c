/* Each context gets a stream, two events and pinned memory of the library's own, which go with it.
 */
#include "engine/record/library/cuda/contexts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/record/library/changes.h"
#include "engine/record/library/cuda/inspect.h"
#include "engine/record/library/link.h"
#include "engine/record/library/shadow.h"
#include "graphs/array.h"

int open_captures;
static Context *contexts;

static Context *find(const void *handle) {
    Context *context = contexts;
    while (context && context->handle != handle)
        context = context->next;
    return context;
}

Context *context_current(void) {
    CUcontext handle = NULL;
    CUdevice device;
    char name[RECORD_NAME_BYTES] = "";
    driver.cuCtxGetCurrent(&handle);
    Context *context = find(handle);
    if (context || !handle || driver.cuCtxGetDevice(&device) ||
        !(context = malloc(sizeof *context)))
        return context;
    *context = (Context){.handle = handle, .device = device, .next = contexts};
    driver.cuDeviceGetName(name, sizeof name, device);
    link_send(MESSAGE_DEVICE, name, strlen(name), NULL, 0);
    return contexts = context;
}

bool context_equip(Context *context) {
    CUresult result = CUDA_SUCCESS;
    if (!context->staging && !context->failed &&
        ((result = driver.cuStreamCreate(&context->stream, CU_STREAM_NON_BLOCKING)) ||
         (result = driver.cuEventCreate(&context->started, CU_EVENT_DEFAULT)) ||
         (result = driver.cuEventCreate(&context->ended, CU_EVENT_DEFAULT)) ||
         (result = driver.cuMemHostAlloc((void **)&context->staging,
                                         READ_BYTES + DIGEST_PAGES * sizeof(PageDigest),
                                         CU_MEMHOSTALLOC_DEVICEMAP)))) {
        char error[200];
        driver_describe(result, error, sizeof error);
        link_say(MESSAGE_REFUSAL, "Device %d could not be recorded (%s).", context->device, error);
        context->failed = true;
    }
    return !context->failed;
}

void context_destroyed(CUcontext handle) {
    regions_free_context(handle);
    inspect_forget(handle);
    streams_sync_all();
    for (Context **place = &contexts; *place; place = &(*place)->next) {
        Context *context = *place;
        if (context->handle == handle) {
            *place = context->next;
            free(context);
            return;
        }
    }
}

Region *context_add_memory(CUdeviceptr address, size_t rows, size_t columns, MemoryKind kind,
                           const char *name) {
    const Context *context = context_current();
    if (!context)
        return NULL;
    Region region = {.buffer = {.address = address,
                                .rows = rows,
                                .columns = columns,
                                .type = ELEMENT_U8,
                                .device = kind == MEMORY_HOST ? -1 : context->device},
                     .kind = kind,
                     .context = context->handle};
    snprintf(region.buffer.name, sizeof region.buffer.name, "%s", name);
    return regions_add(&region);
}

void context_fill(Region *region, CUstream stream) {
    if (!region || !link_settings()->fill || open_captures)
        return;
    Context *context = find(region->context);
    if (!context_equip(context))
        return;
    CUstream used = stream ? stream : context->stream;
    uint64_t address = region->buffer.address;
    size_t bytes = region_bytes(region);
    region->allocation.marked = region->buffer.marked =
        !(region->of_graph ? context_transfer(address, 0, bytes, MARKER_BYTE * 0x1010101u, used)
                           : driver.cuMemsetD8Async(address, MARKER_BYTE, bytes, used)) &&
        (stream || !driver.cuStreamSynchronize(used));
}

int stream_number(CUstream stream) {
    static unsigned long long *ids;
    static size_t count, capacity;
    unsigned long long id;
    if (stream == CU_STREAM_LEGACY || driver.cuStreamGetId(stream, &id))
        return 0;
    for (size_t i = count; i--;)
        if (ids[i] == id)
            return (int)i + 1;
    if (!array_reserve(ids, capacity, count + 1))
        return 0;
    ids[count] = id;
    return (int)++count;
}

/* The buffers of a context that has failed stay in the trace as they last were. */
static bool settle(char *error, size_t size) {
    bool readable = !open_captures;
    for (Context *context = contexts; context && !open_captures; context = context->next) {
        CUcontext popped;
        if (context->failed || driver.cuCtxPushCurrent(context->handle))
            continue;
        CUresult result = driver.cuCtxSynchronize();
        if (result) {
            driver_describe(result, error, size);
            context->failed = true;
            readable = false;
        }
        context_equip(context);
        driver.cuCtxPopCurrent(&popped);
    }
    return readable;
}

static bool lost(const Region *region) {
    return find(region->context)->failed;
}

/* digest.cu, compiled for every card. */
__asm__(".section .rodata\n.balign 16\ndigest_image: .incbin \"digest.fatbin\"\n.previous");
extern const char digest_image[] __attribute__((visibility("hidden")));

/* For the current context. */
static void load_kernels(Context *context) {
    if (context->digest || driver.cuModuleLoadData(&context->module, digest_image))
        return;
    driver.cuModuleGetFunction(&context->digest, context->module, "warpwalk_digest");
    driver.cuModuleGetFunction(&context->transfer, context->module, "warpwalk_transfer");
}

CUresult context_transfer(uint64_t to, uint64_t from, size_t bytes, uint32_t pattern,
                          CUstream stream) {
    enum { BLOCKS = 1024, THREADS = 256 };
    Context *context = context_current();
    load_kernels(context);
    return driver.cuLaunchKernel(context->transfer, BLOCKS, 1, 1, THREADS, 1, 1, 0, stream,
                                 (void *[]){&to, &from, &bytes, &pattern}, NULL);
}

static const char *read_memory(const Region *region, size_t offset, size_t bytes) {
    const Context *context = find(region->context);
    CUcontext popped;
    if (driver.cuCtxPushCurrent(context->handle))
        return NULL;
    uint64_t from = region->buffer.address + offset;
    bool read =
        !(region->of_graph
              ? context_transfer((uintptr_t)context->staging, from, bytes, 0, context->stream)
              : driver.cuMemcpyDtoHAsync(context->staging, from, bytes, context->stream)) &&
        !driver.cuStreamSynchronize(context->stream);
    driver.cuCtxPopCurrent(&popped);
    return read ? context->staging : NULL;
}

/* A copy from memory that is gone only fails, but a kernel that read it would end the program.
 * A kernel also draws managed memory to the device, which is worth it only for a summary. */
static bool can_digest(const Region *region) {
    Context *context = find(region->context);
    CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    int device = -1;
    CUcontext popped;
    bool managed = region->kind == MEMORY_MANAGED && (region->oversized || changes_summarising());
    if ((region->kind != MEMORY_DEVICE && !managed) || region->adopted ||
        region->buffer.address % 16 || driver.cuCtxPushCurrent(context->handle))
        return false;
    driver.cuPointerGetAttributes(1, &asked, (void *[]){&device}, region->buffer.address);
    load_kernels(context);
    driver.cuCtxPopCurrent(&popped);
    return context->digest && device == context->device;
}

static const PageDigest *digest(const Region *region, size_t offset, size_t bytes) {
    const Context *context = find(region->context);
    PageDigest *digests = (PageDigest *)(context->staging + READ_BYTES);
    uint64_t address = region->buffer.address + offset;
    uint32_t page_bytes = region->buffer.page_bytes;
    CUcontext popped;
    if (driver.cuCtxPushCurrent(context->handle))
        return NULL;
    bool done = !driver.cuLaunchKernel(context->digest, (bytes + page_bytes - 1) / page_bytes, 1, 1,
                                       DIGEST_THREADS, 1, 1, 0, context->stream,
                                       (void *[]){&address, &bytes, &page_bytes, &digests}, NULL) &&
                !driver.cuStreamSynchronize(context->stream);
    driver.cuCtxPopCurrent(&popped);
    return done ? digests : NULL;
}

static const PartialSummary *summarise(const Region *region, const SummaryBatch *batch) {
    Context *context = find(region->context);
    PartialSummary *results = (PartialSummary *)context->staging;
    CUcontext popped;
    if (!results || driver.cuCtxPushCurrent(context->handle))
        return NULL;
    bool done =
        (context->summarise ||
         !driver.cuModuleGetFunction(&context->summarise, context->module, "warpwalk_summarise")) &&
        !driver.cuLaunchKernel(context->summarise, batch->blocks, 1, 1, DIGEST_THREADS, 1, 1, 0,
                               context->stream, (void *[]){(void *)batch, &results}, NULL) &&
        !driver.cuStreamSynchronize(context->stream);
    driver.cuCtxPopCurrent(&popped);
    return done ? results : NULL;
}

static bool capturing(void) {
    return open_captures;
}

static void fill_part(Region *part) {
    CUcontext popped;
    if (driver.cuCtxPushCurrent(part->context))
        return;
    context_fill(part, NULL);
    driver.cuCtxPopCurrent(&popped);
}

/* Pinned host memory, and what another process shared, are found this way. */
static Region *adopt(uint64_t address, bool host_too) {
    static unsigned counts[2];
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_HOST_POINTER};
    uint64_t type = 0, managed = 0, on_host = 0;
    CUdeviceptr base;
    size_t bytes;
    if (driver.cuPointerGetAttributes(3, asked, (void *[]){&type, &managed, &on_host}, address))
        return NULL;
    MemoryKind kind = managed                      ? MEMORY_MANAGED
                      : type == CU_MEMORYTYPE_HOST ? MEMORY_HOST
                                                   : MEMORY_DEVICE;
    if (!type || (kind == MEMORY_HOST && (!host_too || on_host != address)) ||
        driver.cuMemGetAddressRange(&base, &bytes, address))
        return NULL;
    for (const Region *region = regions; region; region = region->next)
        if (region_overlaps(region, base, bytes))
            return NULL;
    shadow_written(base, bytes);
    char name[32];
    snprintf(name, sizeof name, "%s%u", kind == MEMORY_HOST ? "pinned" : "device",
             ++counts[kind == MEMORY_HOST]);
    Region *region = context_add_memory(base, 1, bytes, kind, name);
    if (region)
        region->adopted = true;
    return region;
}

const DeviceAccess cuda_access = {settle, lost,      read_memory, can_digest, digest,
                                  adopt,  summarise, capturing,   fill_part,  inspect_part};
