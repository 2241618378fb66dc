/* Showing a search as it goes: to a run after each launch, and to the progress callback. */
#pragma once

#include "engine/othello/search/root_search.h"

/* Launches one step on the searcher's tree, telling the run if there is one. */
bool tree_summary_launch(RootSearch *root_search, TreeStep step, int ply, int blocks);
/* Whether there is a progress callback, and it is time to call it. */
bool tree_summary_due(const RootSearch *root_search);
/* Calls it if so, or `now`. */
void tree_summary_report(RootSearch *root_search, SearchPhase phase, bool now);

/* Brings the searcher's SearchTree up to date. */
bool tree_summary_draw(RootSearch *root_search, SearchPhase phase, int ply);
/* Names that tree and the working buffers to the run, and begins it. */
bool tree_summary_begin_run(RootSearch *root_search);
