/* Solving very many small endings: each on one thread, until idle threads join it at forks. */
#pragma once

#include "engine/othello/search/searcher.h"

/* Both take a searcher that runs rounds and is prepared for the size of board, and the most
 * `empties` that any of the positions has. */

/* How many of `count` positions to give to forks_solve next; 0 if rounds suit them better. */
size_t forks_portion(const Searcher *searcher, size_t count, int empties);
/* Takes up to a portion. The scores and moves are the same on every run and device. */
bool forks_solve(Searcher *searcher, const Position *positions, size_t count, int empties,
                 Solution *solutions, Failure *failure);
