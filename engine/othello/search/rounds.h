/* The host's side of a round: asking each root a question, and steering the amount of work. */
#pragma once

#include "engine/othello/search/tree_summary.h"

/* A position whose score is being narrowed down, one question after another. */
typedef struct {
    Root root;
    TreeEntry bounds;
    int move; /* that reaches bounds.lower */
    bool asked;
    uint64_t nodes;
    size_t owner; /* the caller's number for it */
} RootProbe;

typedef struct {
    Searcher *searcher;
    RootSearch *root_search; /* told of each launch; NULL in a batch */
    Failure *failure;
    int depth; /* the most that any root has */
    double quota, all_jobs;
    float doubt;
    int leaf_blocks;
} RoundDriver;

RootProbe probe_of(const Position *position, int guess, size_t owner);
bool probe_settled(const RootProbe *probe);

RoundDriver rounds_begin(Searcher *searcher, RootSearch *root_search, Pass pass, int empties,
                         Failure *failure);
/* Plays one round on all the questions. The searcher's copies then hold the roots' nodes, and the
 * children of a single root. */
bool rounds_play(RoundDriver *rounds, RootProbe *probes, int count);
/* How many jobs a round should have to keep the device busy. */
double rounds_wanted_jobs(const RoundDriver *rounds);
