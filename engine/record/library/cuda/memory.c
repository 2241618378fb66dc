/* The calls with which a program gets and gives back memory. */
#include "engine/record/library/cuda/calls.h"

static void allocated(const DriverCall *call) {
    const cuMemAlloc_v2_params *p = call->parameters;
    context_fill(context_add_memory(*p->dptr, 1, p->bytesize, MEMORY_DEVICE, ""), NULL);
}

static void allocated_rows(const DriverCall *call) {
    const cuMemAllocPitch_v2_params *p = call->parameters;
    context_fill(context_add_memory(*p->dptr, p->Height, *p->pPitch, MEMORY_DEVICE, ""), NULL);
}

static void allocated_managed(const DriverCall *call) {
    const cuMemAllocManaged_params *p = call->parameters;
    context_fill(context_add_memory(*p->dptr, 1, p->bytesize, MEMORY_MANAGED, ""), NULL);
}

/* Under capture the memory is the graph's, and does not exist until that is launched. */
static void add_in_stream(CUdeviceptr address, size_t bytes, CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (open_captures)
        driver.cuStreamIsCapturing(stream, &status);
    if (status == CU_STREAM_CAPTURE_STATUS_NONE)
        context_fill(context_add_memory(address, 1, bytes, MEMORY_DEVICE, ""), stream);
}

static void allocated_in_stream(const DriverCall *call) {
    const cuMemAllocAsync_params *p = call->parameters;
    add_in_stream(*p->dptr, p->bytesize, call_stream(call, p->hStream));
}

static void allocated_from_pool(const DriverCall *call) {
    const cuMemAllocFromPoolAsync_params *p = call->parameters;
    add_in_stream(*p->dptr, p->bytesize, call_stream(call, p->hStream));
}

/* A mapping cannot be read until access is granted. It is not filled, since it may hold data. */
static void mapped(const DriverCall *call) {
    const cuMemMap_params *p = call->parameters;
    Region *region = context_add_memory(p->ptr, 1, p->size, MEMORY_DEVICE, "");
    if (region)
        region->dormant = true;
}

static void access_set(const DriverCall *call) {
    const cuMemSetAccess_params *p = call->parameters;
    for (const CUmemAccessDesc *access = p->desc; access < p->desc + p->count; access++)
        for (Region *region = regions; region; region = region->next)
            if (region_overlaps(region, p->ptr, p->size) &&
                access->location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
                access->location.id == region->buffer.device)
                region->dormant = access->flags == CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

static bool unmapping(const DriverCall *call) {
    const cuMemUnmap_params *p = call->parameters;
    regions_free(p->ptr, p->size);
    return false;
}

/* Each of these calls has the address first. */
static bool freeing(const DriverCall *call) {
    CUdeviceptr address = *(const CUdeviceptr *)call->parameters;
    const Region *region = regions_find(address);
    if (region && region->buffer.address == address)
        regions_free(address, region_bytes(region));
    return false;
}

/* It keeps the lock, or a module's variables could go while another thread's step reads them. */
static bool unloading(const DriverCall *call) {
    (void)call;
    return true;
}

const CallHandler memory_calls[] = {
    {"cuMemAlloc_v2", NULL, allocated},
    {"cuMemAllocPitch_v2", NULL, allocated_rows},
    {"cuMemAllocManaged", NULL, allocated_managed},
    {"cuMemAllocAsync", NULL, allocated_in_stream},
    {"cuMemAllocFromPoolAsync", NULL, allocated_from_pool},
    {"cuMemMap", NULL, mapped},
    {"cuMemSetAccess", NULL, access_set},
    {"cuMemUnmap", unmapping, NULL},
    {"cuMemFree_v2", freeing, all_finished},
    {"cuMemFreeAsync", freeing, NULL},
    {"cuMemFreeHost", freeing, all_finished},
    {"cuMemHostUnregister", freeing, NULL},
    {"cuIpcCloseMemHandle", freeing, NULL},
    {"cuModuleUnload", unloading, NULL},
    {"cuLibraryUnload", unloading, NULL},
    {0},
};
