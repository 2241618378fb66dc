/* Reads frames from a trace file, trusting nothing in it. */
#pragma once

#include "engine/algorithm.h"
#include "engine/trace/history.h"
#include "engine/trace/info.h"

typedef struct {
    struct sqlite3 *database;
    char label[256]; /* for messages */
    Info *info;
    const Algorithm *algorithm;
} TraceReader;

/* Fills a zeroed reader, and notes every step in `rounds`. Call reader_close even if it fails. */
bool reader_open(TraceReader *reader, const char *path, Rounds *rounds, Failure *failure);
void reader_close(TraceReader *reader);

/* Any frame. It takes the pages that are the same from `near`, which may be any other or NULL. */
Snapshot *reader_load(const TraceReader *reader, int64_t number, const Snapshot *near,
                      Ledger *ledger, Failure *failure);
