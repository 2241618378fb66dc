/* The command devices. */
#include "tui/cli/commands.h"
#include "tui/cli/json.h"

static void print_line(const DeviceEntry *entry, const char *no_gpu) {
    const Device *device = &entry->device;
    line_print(json_pack("{ss sb so sI si ss* ss*}", "kind", device->gpu ? "gpu" : "cpu", "usable",
                         !*entry->problem, "detail", line_text(entry->detail), "memory",
                         (json_int_t)device->memory, device->gpu ? "multiprocessors" : "threads",
                         device->units, "problem", *entry->problem ? entry->problem : NULL,
                         "no_gpu", *no_gpu ? no_gpu : NULL),
               device->name, NULL);
}

static void print_row(const DeviceEntry *entry) {
    const Device *device = &entry->device;
    if (device->gpu)
        printf("gpu  %s, %s, %d multiprocessors", device->name, entry->detail, device->units);
    else
        printf("cpu  %s, %d thread%s", entry->detail, device->units, device->units == 1 ? "" : "s");
    printf(", %s\n", memory_text((double)device->memory).text);
    if (*entry->problem)
        printf("     cannot be used: %s\n", entry->problem);
}

bool command_devices(const Options *options, Failure *failure) {
    (void)failure;
    DeviceList list;
    device_list(&list);
    if (*list.no_gpu && !options->json)
        printf("gpu  none: %s\n", list.no_gpu);
    for (int i = 0; i < list.count; i++) {
        if (options->json)
            print_line(&list.entries[i], list.no_gpu);
        else
            print_row(&list.entries[i]);
    }
    return true;
}
