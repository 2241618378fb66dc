/* Finds out what can do the work, and how much memory it has. */
#include "engine/base/device.h"

#include <glob.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "kernels/base/gpu.h"

/* The rest of the first line of a system file that starts with `key`, after any colon. */
static bool read_field(const char *path, const char *key, char *value, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = !strncmp(line, key, strlen(key));
    fclose(file);
    if (found) {
        const char *rest = line + strlen(key);
        rest += strspn(rest, " \t:");
        snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    return found;
}

/* 0 if there is none. */
static size_t read_number(const char *path, const char *key) {
    char text[32];
    return read_field(path, key, text, sizeof text) ? strtoull(text, NULL, 10) : 0;
}

static size_t physical_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static size_t clamp_to_limit(size_t bytes, size_t limit, size_t used) {
    size_t left = limit > used ? limit - used : 0;
    return limit && left < bytes ? left : bytes;
}

size_t device_free_host_memory(void) {
    size_t bytes = read_number("/proc/meminfo", "MemAvailable") * 1024;
    if (!bytes)
        bytes = physical_memory();
    bytes = clamp_to_limit(bytes, read_number("/sys/fs/cgroup/memory.max", ""),
                           read_number("/sys/fs/cgroup/memory.stat", "anon "));
    struct rlimit space;
    if (!getrlimit(RLIMIT_AS, &space) && space.rlim_cur != RLIM_INFINITY)
        bytes = clamp_to_limit(bytes, space.rlim_cur,
                               read_number("/proc/self/status", "VmSize") * 1024);
    return bytes;
}

size_t device_free_memory(const Device *device) {
    size_t bytes = 0;
    if (!device->gpu)
        return device_free_host_memory();
    return gpu_free_memory(&bytes) ? bytes : 0;
}

static Device cpu_device(void) {
    return (Device){.name = "CPU", .memory = physical_memory(), .units = omp_get_max_threads()};
}

static bool open_card(int index, DeviceEntry *entry) {
    GpuCard card = {0};
    bool usable = gpu_describe(index, &card) && gpu_select(index);
    *entry = (DeviceEntry){
        .device = {.gpu = true, .memory = card.memory, .units = card.multiprocessors}};
    snprintf(entry->device.name, sizeof entry->device.name, "%.95s", card.name);
    snprintf(entry->detail, sizeof entry->detail, "compute capability %d.%d", card.major,
             card.minor);
    if (!usable)
        snprintf(entry->problem, sizeof entry->problem, "%s", gpu_error());
    return usable;
}

static char notice[256];
static atomic_flag notice_begun = ATOMIC_FLAG_INIT;
static _Atomic(const char *) notice_due;

const char *device_take_notice(void) {
    return atomic_exchange(&notice_due, NULL);
}

/* Whether NVIDIA's driver or nouveau has a card, unless the user has hidden them all. */
static bool system_has_card(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && (!*visible || *visible == '-'))
        return false;
    glob_t paths;
    bool found =
        !glob("{/dev/nvidia[0-9]*,/sys/bus/pci/drivers/nouveau/*:*}", GLOB_BRACE, NULL, &paths);
    globfree(&paths);
    return found || gpu_driver_failed();
}

bool device_open(DeviceChoice choice, Device *device, Failure *failure) {
    int count = 0;
    DeviceEntry first = {0};
    if (choice != DEVICE_CPU && gpu_count(&count) && open_card(0, &first)) {
        *device = first.device;
        return true;
    }
    if (choice == DEVICE_GPU)
        return fail(failure, STATUS_SYSTEM, "no usable GPU: %s; --device cpu works without one",
                    gpu_error());
    if (choice == DEVICE_AUTO && (count || system_has_card()) &&
        !atomic_flag_test_and_set(&notice_begun)) {
        snprintf(notice, sizeof notice, "using the CPU, not the %s: %s",
                 *first.device.name ? first.device.name : "GPU", gpu_error());
        notice_due = notice;
    }
    *device = cpu_device();
    return true;
}

static void open_in_background(void *context) {
    DeviceOpening *opening = context;
    opening->gpu_ready =
        device_open(opening->choice, &opening->device, &opening->failure) && opening->device.gpu;
    if (opening->gpu_ready && opening->hints.load && !opening->task.stop)
        opening->hints.load();
}

void device_start(DeviceChoice choice, DeviceHints hints, DeviceOpening *opening) {
    *opening = (DeviceOpening){.choice = choice, .hints = hints};
    /* Each of the eight queues that CUDA makes for streams takes about 12 ms to make and end. */
    if (hints.one_stream)
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", false);
    if (choice == DEVICE_CPU ||
        !task_start(&opening->task, open_in_background, opening, &(Failure){0}))
        open_in_background(opening);
}

bool device_await(DeviceOpening *opening, Device *device, Failure *failure) {
    task_close(&opening->task);
    if (opening->failure.status)
        return fail(failure, opening->failure.status, "%s", opening->failure.message);
    *device = opening->device;
    return true;
}

bool device_open_cards(const Cards *cards, Device *device, Failure *failure) {
    int count, different = 0;
    bool alike = true;
    if (!gpu_count(&count))
        return fail(failure, STATUS_SYSTEM, "--gpus: no usable GPU: %s", gpu_error());
    for (int i = 0; i < cards->count; i++) {
        DeviceEntry entry;
        int index = cards->index[i], first = 0;
        if (index >= count)
            return fail(failure, STATUS_SYSTEM, "--gpus: there is no card %d; the last is %d",
                        index, count - 1);
        if (!open_card(index, &entry))
            return fail(failure, STATUS_SYSTEM, "--gpus: card %d: %s", index, entry.problem);
        if (!i)
            *device = entry.device;
        alike &= !strcmp(device->name, entry.device.name);
        while (cards->index[first] != index)
            first++;
        different += first == i;
    }
    Device one = *device;
    if (different > 1)
        snprintf(device->name, sizeof device->name, "%d GPUs: %.60s%s", different, one.name,
                 alike ? "" : " and another kind");
    return gpu_use(0) || fail(failure, STATUS_SYSTEM, "%s", gpu_error());
}

void device_list(DeviceList *list) {
    *list = (DeviceList){0};
    int cards, capacity = (int)(sizeof list->entries / sizeof *list->entries) - 1;
    if (!gpu_count(&cards))
        snprintf(list->no_gpu, sizeof list->no_gpu, "%s", gpu_error());
    list->count = cards < capacity ? cards : capacity;
    for (int i = list->count - 1; i >= 0; i--) /* leaves the first card selected */
        open_card(i, &list->entries[i]);
    DeviceEntry *cpu = &list->entries[list->count++];
    cpu->device = cpu_device();
    read_field("/proc/cpuinfo", "model name", cpu->detail, sizeof cpu->detail);
}

const char *kernel_kind_name(KernelKind kind) {
    return kind == KERNEL_TUNED ? "tuned" : "plain";
}

Snippet memory_text(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    Snippet text;
    snprintf(text.text, sizeof text.text, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
    return text;
}
