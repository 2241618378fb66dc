/* The best-first search's tree: a fan of moves for each position that was ever expanded. Fans lie
 * in the transposition table's memory, so the tree outlasts a search and never runs out of room.
 * Losing one costs time, as does losing the table's entries beneath one. */
#pragma once

#include <string.h>

#include "kernels/othello/best_first/kernels.h"
#include "kernels/othello/best_first/team.h"
#include "kernels/othello/table.h"

enum { FAN_MOVES = 28, FAN_WAYS = 2, WORK_MANTISSA = 7, MAX_WORK = 4095 };

typedef struct __attribute__((aligned(16))) {
    uint64_t key;
    uint16_t sum;  /* of the twigs, so that a fan that was partly overwritten matches nothing */
    int16_t guess; /* its best twig's value when it was new */
    uint16_t work;
    uint8_t count, age;
} FanHead;

/* One line of a GPU's cache. */
typedef struct {
    FanHead head;
    uint32_t twigs[FAN_MOVES]; /* in the order of their squares */
} Fan;

PORTABLE Twig twig_of(int value, uint32_t work, int open) {
    Twig twig = {value, work, (uint32_t)open};
    return twig;
}

PORTABLE uint32_t twig_word(Twig twig) {
    uint32_t word;
    memcpy(&word, &twig, sizeof word);
    return word;
}

PORTABLE Twig twig_of_word(uint32_t word) {
    Twig twig;
    memcpy(&twig, &word, sizeof twig);
    return twig;
}

/* A twig's work is the top of a float: 1, plus the positions expanded below it. */
PORTABLE float work_size(uint32_t work) {
    uint32_t bits = 0x3f800000 + (work << (23 - WORK_MANTISSA));
    float size;
    memcpy(&size, &bits, sizeof size);
    return size;
}

PORTABLE uint32_t work_of_size(float size) {
    int32_t bits;
    memcpy(&bits, &size, sizeof bits);
    int halves = larger(bits - 0x3f800000, 0) >> (22 - WORK_MANTISSA);
    return (uint32_t)smaller((halves + 1) / 2, MAX_WORK);
}

/* Nearly the natural logarithm of its size. */
PORTABLE float work_log(uint32_t work) {
    return (float)work * (0.6931472f / (1 << WORK_MANTISSA));
}

PORTABLE uint16_t fan_sum(const Twig *twigs, int count) {
    uint32_t sum = 0;
    EACH_HELD(held, count) {
        sum += twig_word(twigs[held]) * (0x9e3779b1 * (2 * (uint32_t)team_move(held) + 1));
    }
    return (uint16_t)(team_total(sum) >> 16);
}

PORTABLE Fan *fan_bucket(const TranspositionTable *table, Key key) {
    uint32_t buckets = table->buckets / (FAN_WAYS * sizeof(Fan) / (TABLE_WAYS * sizeof(Slot)));
    return (Fan *)table->slots + ((uint64_t)key.place * buckets >> 32) * FAN_WAYS;
}

/* One thread's reading stands for its team's, since another team may be writing. */
PORTABLE int fan_way(const Fan *bucket, Key key) {
    uint64_t first = shared_read(&bucket[0].head.key), second = shared_read(&bucket[1].head.key);
    return team_first(first == key.check ? 0 : second == key.check ? 1 : -1);
}

/* Gives a team the fan of a position that has `count` moves. Returns its place, or NULL. */
PORTABLE Fan *fan_find(const TranspositionTable *table, Key key, int count, FanHead *head,
                       Twig *twigs) {
    Fan *place = fan_bucket(table, key);
    int way = fan_way(place, key);
    if (way < 0)
        return NULL;
    place += way;
    *head = place->head;
    EACH_HELD(held, count) {
        twigs[held] = twig_of_word(place->twigs[team_move(held)]);
    }
    bool whole = fan_sum(twigs, count) == head->sum && head->key == key.check;
    return team_first(whole) ? place : NULL;
}

/* A fan's worth falls to a quarter with each search that does not visit it. */
PORTABLE int fan_worth(const TranspositionTable *table, FanHead head, Key key) {
    if (head.key == key.check || !head.key)
        return head.key ? INT32_MIN : INT32_MIN + 1;
    return (head.work & MAX_WORK) - ((table->age - head.age) & 255) * (2 << WORK_MANTISSA);
}

PORTABLE Fan *fan_make_room(const TranspositionTable *table, Key key) {
    Fan *place = fan_bucket(table, key);
    bool second = fan_worth(table, place[1].head, key) < fan_worth(table, place[0].head, key);
    return place + team_first(second);
}

PORTABLE void fan_store(const TranspositionTable *table, Fan *place, FanHead head,
                        const Twig *twigs) {
    head.sum = fan_sum(twigs, head.count);
    head.age = (uint8_t)table->age;
    if (!TEAM_LANE)
        place->head = head;
    EACH_HELD(held, head.count) {
        place->twigs[team_move(held)] = twig_word(twigs[held]);
    }
}
