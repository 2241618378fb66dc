/* Filters requests by the recorder's wish, and packs them for the line. */
#include "engine/record/library/inside.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "engine/record/library/link.h"
#include "engine/record/library/regions.h"

static InsideWish wish;
static uint64_t steps;
static uint32_t latest_key, keys_before_fork, requests_left;

static const Region *find_sought(const char *name) {
    for (size_t i = 0; i < parts.count; i++)
        if (!strcmp(parts.items[i]->buffer.name, name))
            return parts.items[i];
    const Region *region = regions;
    while (region && strcmp(region->buffer.name, name) != 0)
        region = region->next;
    return region;
}

void inside_judged(bool accepted) {
    const LinkSettings *settings = link_settings();
    WishMessage message;
    bool told = accepted && (settings->log || settings->check || settings->costs) &&
                link_receive(&message, sizeof message);
    steps++;
    wish = told ? message.wish : (InsideWish){0};
    if (wish.sought) {
        const Region *region = regions_find_buffer(message.sought_within);
        region = region ? region : find_sought(message.sought_buffer);
        wish.sought = region ? region->buffer.address + wish.sought - 1 : 1;
    }
    requests_left = wish.budget;
}

void inside_pass_over(void) {
    wish = (InsideWish){0};
    requests_left = 0;
}

void inside_after_fork(void) {
    keys_before_fork = latest_key;
    steps = 0;
}

uint64_t inside_step(void) {
    return steps;
}

const InsideWish *inside_wish(void) {
    return &wish;
}

bool inside_wanted(void) {
    return wish.log || wish.check || wish.costs;
}

bool inside_wants_block(uint32_t block) {
    return wish.log && wish_has_block(&wish, block) && requests_left;
}

void inside_begin(InsideCode *code, uint32_t shared_bytes) {
    if (code->elf && code->key <= keys_before_fork) {
        CodeMessage piece = {.key = code->key = ++latest_key, .bytes = code->bytes};
        for (size_t size; piece.offset < code->bytes; piece.offset += size) {
            size = MIN(code->bytes - piece.offset, MESSAGE_MAX_BYTES - sizeof piece);
            link_send(MESSAGE_CODE, &piece, sizeof piece, (const char *)code->elf + piece.offset,
                      size);
        }
    }
    link_send(MESSAGE_INSIDE, &(InsideMessage){code->key, shared_bytes}, sizeof(InsideMessage),
              NULL, 0);
    link_flush();
}

void inside_cut_short(uint32_t first) {
    link_send(MESSAGE_CUT, &first, sizeof first, NULL, 0);
}

bool inside_request(const WarpRequest *request) {
    uint8_t packed[PACKED_REQUEST_MAX];
    if (!requests_left || !wish_has_request(&wish, request))
        return requests_left;
    link_send(MESSAGE_REQUEST, packed, request_pack(request, packed), NULL, 0);
    return --requests_left;
}

void inside_array(const PlacedArray *array) {
    const KernelVariable *variable = array->variable;
    ArrayMessage message = {array->offset, array->bytes, (uint32_t)variable->columns,
                            variable_type(variable), ""};
    snprintf(message.name, sizeof message.name, "%s", variable->name);
    link_send(MESSAGE_ARRAY, &message, sizeof message, NULL, 0);
}

void inside_stream_race(const RawFinding *finding, uint64_t other_step) {
    link_send(MESSAGE_FINDING, finding, sizeof *finding, &other_step, sizeof other_step);
    link_flush();
}

void inside_finding(const RawFinding *finding) {
    inside_stream_race(finding, steps);
}

void inside_costs(const RawCost *costs, size_t count) {
    for (size_t i = 0; i < count; i++)
        link_send(MESSAGE_COST, &costs[i], sizeof *costs, NULL, 0);
}

void inside_unseen(const char *format, ...) {
    char sentence[512];
    va_list values;
    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    link_say(MESSAGE_UNSEEN, "%s", sentence);
}

void inside_end(bool checked, bool counted) {
    link_send(MESSAGE_INSIDE_END, (uint8_t[]){checked, counted}, 2, NULL, 0);
}
