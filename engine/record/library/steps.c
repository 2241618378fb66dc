/* Compares regions with their shadows, page by page, and sends the pages that differ. */
#include "engine/record/library/steps.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/record/library/link.h"

const DeviceAccess *device_access;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool locked;
static uint32_t latest_key;
static bool behind;   /* steps have been left out since memory was last read */
static bool finished; /* nothing more will be recorded */

/* Changes on their way to the recorder. Nothing is sent until there is one. */
typedef struct {
    ChangesMessage message;
    bool open;
    bool device_readable;
} Report;

void steps_lock(void) {
    pthread_mutex_lock(&lock);
    locked = true;
}

void steps_unlock(void) {
    locked = false;
    pthread_mutex_unlock(&lock);
}

bool steps_locked(void) {
    return locked;
}

static void after_fork(void) {
    device_access = NULL;
    regions_after_fork();
    link_forget();
    steps_unlock();
}

__attribute__((constructor)) static void follow_forks(void) {
    pthread_atfork(steps_lock, steps_unlock, after_fork);
}

static void open_report(Report *report) {
    if (!report->open)
        link_send(MESSAGE_CHANGES, &report->message, sizeof report->message, NULL, 0);
    report->open = true;
}

static void close_report(const Report *report) {
    if (!report->open)
        return;
    link_send(MESSAGE_DONE, NULL, 0, NULL, 0);
    finished = link_ask() == VERDICT_SKIP_THE_REST;
}

/* A page of one byte, as fresh memory is, never touches the shadow, and so costs no memory. */
static void compare_page(Report *report, Region *region, size_t page, const char *now,
                         size_t bytes) {
    char *shadow = region->shadow + page * region->buffer.page_bytes;
    if (region->pages[page] == PAGE_IN_SHADOW && !memcmp(shadow, now, bytes))
        return;
    bool uniform = !memcmp(now, now + 1, bytes - 1);
    int fill = uniform ? (uint8_t)*now : PAGE_IN_SHADOW;
    if (uniform && region->pages[page] == fill)
        return;
    if (!uniform)
        memcpy(shadow, now, bytes);
    region->pages[page] = (int16_t)fill;
    open_report(report);
    link_send(MESSAGE_PAGE, &(PageMessage){region->buffer.key, fill, page}, sizeof(PageMessage),
              shadow, uniform ? 0 : bytes);
}

/* Host memory that was freed while it had a name may have gone back to the system. */
static const char *read_memory(const Region *region, size_t offset, size_t bytes) {
    if (region->kind != MEMORY_HOST)
        return device_access->read(region, offset, bytes);
    char *start =
        (char *)(uintptr_t)region->buffer.address + offset; // NOLINT(performance-no-int-to-ptr)
    size_t ahead = (uintptr_t)start % (size_t)getpagesize();
    return region->context || !msync(start - ahead, ahead + bytes, MS_ASYNC) ? start : NULL;
}

static void announce(Report *report, Region *region) {
    if (region->buffer.key && !region->renamed)
        return;
    if (!region->buffer.key)
        region->buffer.key = ++latest_key;
    region->renamed = false;
    open_report(report);
    link_send(MESSAGE_BUFFER, &region->buffer, sizeof region->buffer, NULL, 0);
}

static void scan(Report *report, Region *region, size_t from, size_t to) {
    if (region->dormant ||
        (region->context && (!report->device_readable || device_access->lost(region))) ||
        !region_follow(region))
        return;
    size_t page_bytes = region->buffer.page_bytes, size = region_bytes(region);
    from = region->buffer.key ? from / page_bytes * page_bytes : 0;
    to = region->buffer.key && to < size ? (to + page_bytes - 1) / page_bytes * page_bytes : size;
    to = to < size ? to : size;
    announce(report, region);
    for (; from < to; from += READ_BYTES) {
        size_t bytes = to - from < READ_BYTES ? to - from : READ_BYTES;
        const char *now = read_memory(region, from, bytes);
        if (!now) {
            open_report(report);
            region_unfollow(region);
            region->left_out = true;
            link_note("%s could no longer be read, and was left out from then on.",
                      region->buffer.name);
            return;
        }
        for (size_t at = 0; at < bytes; at += page_bytes)
            compare_page(report, region, (from + at) / page_bytes, now + at,
                         bytes - at < page_bytes ? bytes - at : page_bytes);
    }
}

static void scan_all(Report *report) {
    for (Region *region = regions; region; region = region->next)
        scan(report, region, 0, SIZE_MAX);
}

static Report settled_report(ChangeCause cause) {
    Report report = {.message.cause = cause};
    report.device_readable =
        device_access && device_access->settle(report.message.error, sizeof report.message.error);
    return report;
}

Step *step_new(CallKind kind, const char *name) {
    static Step step;
    step.begin = (BeginMessage){.kind = kind, .device = -1};
    step.name = name;
    step.argument_bytes = step.start = step.bytes = 0;
    return &step;
}

void step_add_argument(Step *step, const void *value, size_t bytes) {
    if (step->begin.argument_count == RECORD_MAX_ARGUMENTS ||
        bytes > RECORD_ARGUMENT_BYTES - step->argument_bytes)
        return;
    memcpy(step->arguments + step->argument_bytes, value, bytes);
    step->argument_bytes += bytes;
    step->sizes[step->begin.argument_count++] = (uint32_t)bytes;
}

bool step_begin(const Step *step) {
    static char tail[RECORD_MAX_SYMBOL + 1 + sizeof step->sizes + sizeof step->arguments];
    char *end = mempcpy(tail, step->name, strnlen(step->name, RECORD_MAX_SYMBOL));
    *end++ = '\0';
    end = mempcpy(end, step->sizes, step->begin.argument_count * sizeof *step->sizes);
    end = mempcpy(end, step->arguments, step->argument_bytes);
    link_send(MESSAGE_BEGIN, &step->begin, sizeof step->begin, tail, (size_t)(end - tail));
    Verdict verdict = link_ask();
    behind |= verdict != VERDICT_RECORD;
    finished = verdict == VERDICT_SKIP_THE_REST;
    return verdict == VERDICT_RECORD;
}

bool step_catch_up(ChangesMessage *outcome) {
    Report report = settled_report(behind ? CHANGED_IN_GAP : CHANGED_BY_HOST);
    memcpy(outcome->error, report.message.error, sizeof outcome->error);
    for (Region *region = regions; region; region = region->next)
        if (behind || region->kind != MEMORY_DEVICE || !region->buffer.key)
            scan(&report, region, 0, SIZE_MAX);
        else if (region->renamed)
            announce(&report, region);
    close_report(&report);
    behind = false;
    return !*outcome->error;
}

void step_end(const Step *step, const ChangesMessage *outcome) {
    Report report = {.message = *outcome, .device_readable = !*outcome->error};
    report.message.cause = CHANGED_BY_STEP;
    open_report(&report);
    if (!step->bytes)
        scan_all(&report);
    for (Region *region = regions; step->bytes && region; region = region->next) {
        uint64_t base = region->buffer.address;
        if (region_overlaps(region, step->start, step->bytes))
            scan(&report, region, step->start > base ? step->start - base : 0,
                 step->start + step->bytes - base);
    }
    close_report(&report);
}

void step_cancel(void) {
    link_send(MESSAGE_CANCEL, NULL, 0, NULL, 0);
    link_flush();
}

/* One that is left out is read all the same, or the next would be blamed for its changes. */
void step_of_host(const char *name, double seconds) {
    bool recorded = step_begin(step_new(CALL_HOST, name));
    if (finished)
        return;
    Report report = settled_report(recorded ? CHANGED_BY_STEP : CHANGED_IN_GAP);
    report.message.seconds = seconds;
    if (recorded)
        open_report(&report);
    scan_all(&report);
    close_report(&report);
    behind &= device_access && !report.device_readable;
}

void step_show_region(Region *region) {
    if (finished || (region->buffer.key && !region->renamed) || region->kind == MEMORY_DEVICE)
        return;
    Report report = region->context ? settled_report(CHANGED_BY_HOST) : (Report){0};
    scan(&report, region, 0, SIZE_MAX);
    close_report(&report);
}
