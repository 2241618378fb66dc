/* What does the work: a GPU or the CPU. Nothing starts CUDA until a GPU is asked for here. */
#pragma once

#include <stddef.h>

#include "engine/base/task.h"
#include "graphs/snippet.h"

typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } DeviceChoice;
typedef enum { KERNEL_PLAIN, KERNEL_TUNED } KernelKind;

/* A plain value: copy it freely, and use it from any thread. There is nothing to close. */
typedef struct Device {
    bool gpu;
    char name[96]; /* "NVIDIA H100 80GB HBM3", or "CPU" */
    size_t memory; /* in all, in bytes */
    int units;     /* multiprocessors, or the CPU's threads */
} Device;

/* DEVICE_AUTO takes the first card if it is usable, and else the CPU. DEVICE_GPU without one fails
 * with STATUS_SYSTEM and the reason. Starting CUDA can take a second; DEVICE_CPU never does. */
bool device_open(DeviceChoice choice, Device *device, Failure *failure);

/* Why DEVICE_AUTO passed over a GPU that is there, as a line for the user. It is given once in the
 * life of the process, and is NULL before and after. */
const char *device_take_notice(void);

/* What a program that does one job knows of it before CUDA starts. Zero is nothing. */
typedef struct {
    /* The whole process uses only the default stream. CUDA then starts and ends sooner. */
    bool one_stream;
    /* Loads kernels. It is called only if a GPU opens before anyone waits for it. */
    void (*load)(void);
} DeviceHints;

/* device_open on a thread of its own, so that CUDA starts while the input is read. */
typedef struct {
    DeviceChoice choice;
    DeviceHints hints;
    atomic_bool gpu_ready; /* for any thread to read: the first card can be used without waiting */
    Task task;
    Device device;
    Failure failure;
} DeviceOpening;

/* It may set a variable of the environment, so no other thread must be running. */
void device_start(DeviceChoice choice, DeviceHints hints, DeviceOpening *opening);
/* Waits for the outcome. Call it at least once, and only from the thread that started it. */
bool device_await(DeviceOpening *opening, Device *device, Failure *failure);

enum { DEVICE_MAX_CARDS = 8 };

/* The cards that share a job, by CUDA's numbers. One may be named several times. */
typedef struct {
    int count, index[DEVICE_MAX_CARDS];
} Cards;

/* Checks that each card is usable, and makes one device of them all, named for them. */
bool device_open_cards(const Cards *cards, Device *device, Failure *failure);

/* The bytes that could be allocated now. */
size_t device_free_memory(const Device *device);
/* The same for the host, within the limits set on this process. */
size_t device_free_host_memory(void);

typedef struct {
    Device device;
    char detail[96];   /* "compute capability 9.0", or the CPU's model */
    char problem[200]; /* why it cannot be used; empty if it can */
} DeviceEntry;

typedef struct {
    DeviceEntry entries[17]; /* the cards, and the CPU last */
    int count;
    char no_gpu[200]; /* why no card was found; empty if one was */
} DeviceList;

void device_list(DeviceList *list);

/* "plain" or "tuned". */
const char *kernel_kind_name(KernelKind kind);

/* "512 B", "42.9 MiB", "1.5 GiB". */
Snippet memory_text(double bytes);
