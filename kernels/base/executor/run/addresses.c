/* Where a kernel's addresses lie: in shared arrays, variables, allocations, constants or its heap.
 */
#include <link.h>
#include <sys/mman.h>

#include "kernels/base/executor/run/state.h"

static struct {
    char *memory;
    size_t used, blocks;
} heap;

void *addresses_map_zeros(void *address, size_t bytes, int flags) {
    void *memory = mmap(address, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Arrays lie in the order in which the kernel declares them or, if it does not, first uses them. */
const PlacedArray *addresses_place_array(const KernelVariable *variable) {
    LaunchOutcome *outcome = executor.outcome;
    for (uint32_t i = 0; i < outcome->array_count; i++)
        if (outcome->arrays[i].variable == variable)
            return &outcome->arrays[i];
    bool dynamic = variable->kind == VARIABLE_DYNAMIC;
    size_t bytes = dynamic ? executor.launch->shared_bytes : variable->bytes;
    size_t alignment = dynamic || bytes >= 16 ? 16 : bytes & -bytes;
    size_t offset = (outcome->shared_bytes + alignment - 1) & -alignment;
    uint32_t limit = executor.observer->shared_limit;
    outcome->static_bytes += dynamic || outcome->end != LAUNCH_DONE ? 0 : bytes;
    if (outcome->array_count == EXECUTOR_MAX_ARRAYS || offset + bytes > KERNEL_MAX_SHARED ||
        (limit && outcome->static_bytes + executor.launch->shared_bytes > limit)) {
        outcome->end = LAUNCH_INVALID;
        return NULL;
    }
    memset(variable->address, 0, bytes);
    outcome->shared_bytes = offset + bytes;
    outcome->arrays[outcome->array_count] = (PlacedArray){variable, offset, bytes};
    return &outcome->arrays[outcome->array_count++];
}

/* The heap lasts from launch to launch, and is used again once all of it is free. */
void *addresses_allocate(size_t bytes) {
    if (!heap.memory && !(heap.memory = addresses_map_zeros(NULL, HEAP_BYTES, 0)))
        return NULL;
    if (bytes >= HEAP_BYTES - heap.used)
        return NULL;
    void *memory = heap.memory + heap.used;
    heap.used += (bytes + 16) & -16, heap.blocks++;
    return memory;
}

void addresses_release(void *memory) {
    if ((uintptr_t)memory - (uintptr_t)heap.memory < heap.used && !--heap.blocks)
        heap.used = 0;
}

static bool near_shared(uintptr_t address, const void *start, size_t bytes) {
    return address - (uintptr_t)start + KERNEL_SHARED_GAP < bytes + 2 * KERNEL_SHARED_GAP;
}

static Range shared_range(const PlacedArray *array) {
    if (!array)
        return (Range){0};
    uintptr_t start = (uintptr_t)array->variable->address;
    return (Range){start, array->bytes, start - array->offset, SPACE_SHARED, array};
}

/* The memory that holds an address; failing that, the shared array that it missed, or nothing. */
static Range look_up(uintptr_t address) {
    const KernelLaunch *launch = executor.launch;
    for (uint32_t i = 0; i < executor.outcome->array_count; i++) {
        const PlacedArray *array = &executor.outcome->arrays[i];
        if (near_shared(address, array->variable->address, array->bytes))
            return shared_range(array);
    }
    bool dynamic = near_shared(address, launch->module->dynamic_shared, KERNEL_MAX_SHARED);
    if (dynamic && executor.dynamic)
        return shared_range(addresses_place_array(executor.dynamic));
    for (const KernelVariable *v = launch->module->variables; v; v = v->next) {
        if (v->kind == VARIABLE_DYNAMIC) {
            if (dynamic)
                return shared_range(addresses_place_array(executor.dynamic = v));
        } else if (v->kind == VARIABLE_SHARED) {
            if (near_shared(address, v->address, v->bytes))
                return shared_range(addresses_place_array(v));
        } else if (address - (uintptr_t)v->address < v->bytes) {
            return (Range){(uintptr_t)v->address, v->bytes,
                           .space = v->kind == VARIABLE_CONSTANT ? SPACE_PRIVATE : SPACE_GLOBAL};
        }
    }
    uint64_t start, bytes;
    if (executor.observer->find(executor.observer->context, address, &start, &bytes))
        return (Range){start, bytes, .space = SPACE_GLOBAL};
    for (uint32_t i = 0; i < executor.fixed_count; i++)
        if (address - executor.fixed[i].start < executor.fixed[i].bytes)
            return executor.fixed[i];
    if (!heap.memory || address - (uintptr_t)heap.memory >= HEAP_BYTES)
        return (Range){0};
    executor.outcome->used_heap = true;
    return (Range){(uintptr_t)heap.memory, HEAP_BYTES, .space = SPACE_PRIVATE};
}

Range addresses_range(uintptr_t address) {
    enum { SLOTS = sizeof executor.cache / sizeof *executor.cache };
    for (uint32_t i = 0; i < SLOTS; i++)
        if (holds(&executor.cache[i], address, 1))
            return executor.cache[i];
    Range range = look_up(address);
    if (holds(&range, address, 1))
        executor.cache[executor.cached++ % SLOTS] = range;
    const KernelObserver *observer = executor.observer;
    for (; executor.announced < executor.outcome->array_count; executor.announced++)
        if (observer->array)
            observer->array(observer->context, &executor.outcome->arrays[executor.announced]);
    return range;
}

typedef struct {
    uintptr_t address;
    struct dl_phdr_info found;
} FileSearch;

static int search_file(struct dl_phdr_info *file, size_t size, void *data) {
    FileSearch *search = data;
    (void)size;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD &&
            search->address - file->dlpi_addr - part->p_vaddr < part->p_memsz)
            return search->found = *file, 1;
    return 0;
}

static struct dl_phdr_info file_of(const void *address) {
    FileSearch search = {.address = (uintptr_t)address};
    dl_iterate_phdr(search_file, &search);
    return search.found;
}

uint64_t executor_load_bias(const void *address) {
    return file_of(address).dlpi_addr;
}

/* A kernel may read its file's constants, and its built-in variables through a reference. */
void addresses_find_constants(void) {
    struct dl_phdr_info file = file_of(executor.launch->kernel);
    executor.bias = file.dlpi_addr;
    executor.fixed[executor.fixed_count++] =
        (Range){(uintptr_t)executor.thread_index, 4 * sizeof(KernelIndex), .space = SPACE_PRIVATE};
    for (const ElfW(Phdr) *part = file.dlpi_phdr; part < file.dlpi_phdr + file.dlpi_phnum; part++)
        if ((part->p_type == PT_GNU_RELRO ||
             (part->p_type == PT_LOAD && !(part->p_flags & PF_W))) &&
            executor.fixed_count < sizeof executor.fixed / sizeof *executor.fixed)
            executor.fixed[executor.fixed_count++] =
                (Range){executor.bias + part->p_vaddr, part->p_memsz, .space = SPACE_PRIVATE};
}
