/* The words of the view of tuned triangle counting: what each launch did, and what that saves. */
#include "tui/algorithms/triangles/tuned/picture.h"
#include "tui/canvas/text.h"

static Snippet triangles(uint64_t count) {
    return words_count(count, "triangle", "triangles");
}

static Snippet arcs(uint64_t count) {
    return words_count(count, "arc", "arcs");
}

static Snippet spelled(const RankedScene *scene, uint32_t vertex) {
    return triangles_spelled(&scene->view->map, vertex);
}

static void describe_ranking(const RankedScene *scene, Caption *caption) {
    const TrianglesTunedData *data = &scene->frame.data;
    const RankedView *view = scene->view;
    Snippet vertices = words_count(data->n, "vertex", "vertices");
    Snippet keys = words_count(view->keys, "key", "keys");
    switch (scene->frame.phase) {
    case RANKED_DEGREE:
        SAY(caption->step,
            "Degrees: a warp takes 256 edges, and lanes that hold the same vertex share one "
            "atomic. The busiest is %s, with %s.",
            spelled(scene, view->busiest).text,
            words_count(data->degree[view->busiest], "edge", "edges").text);
        SAY(caption->tally, "%s ends", text_count(2 * (int64_t)data->m).text);
        break;
    case RANKED_CLASSIFY:
        SAY(caption->step,
            "Keys: each degree is rounded to 8 bits, the busiest lowest, as a rough order will "
            "do. The %s have %s.",
            vertices.text, keys.text);
        SAY(caption->tally, "%s", keys.text);
        break;
    case RANKED_SORT_VERTICES:
        SAY(caption->step,
            "Sorting: with keys so short, one pass of a radix sort puts the %s in order, where "
            "whole degrees would take four.",
            vertices.text);
        SAY(caption->tally, "%s", vertices.text);
        break;
    default:
        SAY(caption->step,
            "Ranks: a vertex's place in that order is its new number. Busy vertices, which most "
            "lists hold, now have numbers side by side.");
        SAY(caption->tally, "%s", words_count(data->n, "rank", "ranks").text);
    }
}

static void describe_lists(const RankedScene *scene, Caption *caption) {
    const TrianglesTunedData *data = &scene->frame.data;
    const RankedView *view = scene->view;
    Snippet busiest = text_count(data->degree[view->busiest]), longest = text_count(view->longest);
    if (data->ranked)
        SAY(caption->step,
            "Lists: an arc that differs from its neighbour marks where a row begins or ends. "
            "Degrees reach %s, and the longest list has %s.",
            busiest.text, longest.text);
    else
        SAY(caption->step,
            "Lists: degrees reach only %s, so ranking and sorting would cost more than they save. "
            "The edges, as they came, are the lists.",
            busiest.text);
    SAY(caption->tally, "%s", words_count(data->n, "list", "lists").text);
}

static void describe_packing(const RankedScene *scene, Caption *caption) {
    const TrianglesTunedData *data = &scene->frame.data;
    const RankedWork *work = &scene->view->work;
    Snippet packed = words_count(work->words, "word", "words");
    switch (scene->frame.phase) {
    case RANKED_ORIENT:
        SAY(caption->step,
            "Orientation: each edge becomes an arc from its higher rank to its lower. The %s "
            "crowd into the first columns, where the hubs are.",
            arcs(data->m).text);
        SAY(caption->tally, "%s", arcs(data->m).text);
        break;
    case RANKED_SORT_ARCS:
        if (scene->frame.frame->launch.shape.grid.x)
            SAY(caption->step,
                "Sorting: arcs go in order, row by row. A GPU sorts whole rows in shared memory, "
                "and if nobody watches, only as it packs them.");
        else /* in an older trace */
            SAY(caption->step, "Sorting: a radix sort puts the arcs in order, row by row.");
        SAY(caption->tally, "%s", arcs(data->m).text);
        break;
    case RANKED_PLAN:
        SAY(caption->step,
            "Plan: the arcs into a hub are cut into tasks of at most 1,024, so that no block waits "
            "for the busiest. %s %s %s.",
            words_count(data->hubs, "hub", "hubs").text, data->hubs == 1 ? "makes" : "make",
            words_count(work->tasks, "task", "tasks").text);
        SAY(caption->tally, "%s", words_count(work->tasks, "task", "tasks").text);
        break;
    default:
        SAY(caption->step,
            "Packing: in each list, every 16 ranks share a word, with a bit each, and empty words "
            "are left out. %s became %s.",
            arcs(work->packed).text, packed.text);
        SAY(caption->tally, "%s", packed.text);
    }
}

static void describe_counting(const RankedScene *scene, Caption *caption) {
    const TrianglesTunedData *data = &scene->frame.data;
    const RankedView *view = scene->view;
    const RankedWork *work = &view->work;
    uint64_t merged = work->found - work->found_at_hubs;
    switch (scene->frame.phase) {
    case RANKED_HUBS:
        SAY(caption->step,
            "Hubs: a block keeps a hub's row in shared memory for all arcs into it. %s, in place "
            "of "
            "%s, found %s.",
            words_count(work->ands, "AND", "ANDs").text,
            words_count(work->lookups, "look-up", "look-ups").text,
            triangles(work->found_at_hubs).text);
        SAY(caption->tally, "%s found", text_count((int64_t)work->found_at_hubs).text);
        break;
    case RANKED_MERGE:
        SAY(caption->step, "Merging: %s%s, a thread each, or 8 lanes each where lists are long. ",
            arcs(work->merges).text, data->ranked ? " into no hub" : "");
        SAY(caption->step, "They found %s.", triangles(merged).text);
        SAY(caption->tally, "%s found", text_count((int64_t)merged).text);
        break;
    default:
        SAY(caption->step, "Done: one warp adds up 32 sums. The graph has %s",
            triangles(*data->total).text);
        if (*data->total)
            SAY(caption->step, ", and %s is a corner of %s", spelled(scene, view->richest).text,
                text_count((int64_t)data->vertex_triangles[view->richest]).text);
        SAY(caption->step, ".");
        SAY(caption->tally, "%s", triangles(*data->total).text);
    }
}

static void describe_vertex(const RankedScene *scene, Caption *caption) {
    const TrianglesTunedData *data = &scene->frame.data;
    uint32_t vertex = scene->view->vertex;
    SAY(caption->cursor, "%s%s has degree %u", scene->view->map.numbered ? "Vertex " : "",
        words_vertex(scene->frame.graph, vertex).text, data->degree[vertex]);
    if (scene->frame.phase == RANKED_CLASSIFY)
        SAY(caption->cursor, " and key %u", order_key(data->order[scene->place]));
    else if (scene->frame.phase == RANKED_SORT_VERTICES)
        SAY(caption->cursor, ", and moved from place %u to place %u", vertex, scene->place);
    else if (scene->frame.phase == RANKED_RANK)
        SAY(caption->cursor, " and rank %u", data->rank[vertex]);
    SAY(caption->cursor, ".");
}

static void describe_result(const RankedScene *scene, Caption *caption) {
    const RankedFrame *frame = &scene->frame;
    const TrianglesPair *pair = &scene->pair;
    if (!ranked_counted(frame, pair->head))
        SAY(caption->cursor, " points to no hub, and waits to be merged.");
    else if (pair->one.begin >= pair->one.end || !span_length(pair->other))
        SAY(caption->cursor, " needs no work: %s's list has nothing to offer.",
            ranked_name(scene, span_length(pair->other) ? pair->tail : pair->head).text);
    else if (ranked_as_words(scene))
        SAY(caption->cursor, " found %s with %s. A merge takes %s.", triangles(scene->found).text,
            words_count(ranked_word_count(scene), "AND", "ANDs").text,
            words_count(ranked_comparisons(frame, pair->tail, pair->head), "step", "steps").text);
    else
        SAY(caption->cursor, " found %s in lists of %u and %u.", triangles(scene->found).text,
            span_length(pair->one), span_length(pair->other));
}

static void describe_arc(const RankedScene *scene, Caption *caption) {
    const RankedFrame *frame = &scene->frame;
    const TrianglesPair *pair = &scene->pair;
    Snippet tail = ranked_name(scene, pair->tail), head = ranked_name(scene, pair->head);
    TrianglesSpan list = frame->data.lists[pair->tail];
    SAY(caption->cursor, "%s%s%s", tail.text, frame->phase == RANKED_START ? "–" : "→", head.text);
    if (frame->phase == RANKED_START)
        SAY(caption->cursor, " is edge %u.", scene->view->edge);
    else if (frame->phase == RANKED_ORIENT)
        SAY(caption->cursor, " points from rank %u to rank %u.", pair->tail, pair->head);
    else if (frame->phase == RANKED_SORT_ARCS)
        SAY(caption->cursor, " was arc %u, and is now arc %u.", scene->view->edge, scene->arc);
    else if (frame->phase == RANKED_LISTS)
        SAY(caption->cursor, " is arc %u, in a list of %u that starts at %u.", scene->arc,
            span_length(list), list.begin);
    else if (frame->phase >= RANKED_HUBS || !ranked_is_hub(frame, pair->head))
        describe_result(scene, caption);
    else if (frame->phase == RANKED_PLAN)
        SAY(caption->cursor, " is one of %s that will share %s's row.",
            arcs(arcs_into(&frame->data, pair->head)).text, head.text);
    else
        SAY(caption->cursor, " is bit %u of a word. %s's list of %u takes %s.",
            pair->head % TRIANGLES_WORD_RANKS, tail.text, span_length(list),
            words_count(ranked_word_count(scene), "word", "words").text);
}

static void describe_marks(const RankedScene *scene, Caption *caption) {
    const RankedFrame *frame = &scene->frame;
    const RankedView *view = scene->view;
    bool found = frame->phase >= RANKED_HUBS;
    if (triangles_as_heat(&view->sketch) && frame->phase != RANKED_START)
        triangles_add_ramp(caption, found,
                           found ? frame->data.vertex_triangles[view->richest]
                                 : frame->data.degree[view->busiest]);
    if (found)
        caption_add_legend(caption, triangles_mark(view->ascii), style_bold(COLOR_GOOD),
                           "triangle");
    if (frame->phase >= RANKED_LISTS)
        triangles_add_lists(caption, "■", ranked_name(scene, scene->pair.tail),
                            ranked_name(scene, scene->pair.head));
    caption_add_legend(caption, "━━", style_plain(COLOR_CURSOR), "selected");
    if (frame->phase == RANKED_RANK || frame->phase == RANKED_ORIENT)
        caption_add_legend(caption, "#3", style_bold(COLOR_TEXT), "rank");
    else if (ranked_on_vertices(frame))
        caption_add_legend(caption, ":3", style_bold(COLOR_TEXT), "degree");
}

void ranked_describe(const RankedScene *scene, Caption *caption) {
    const RankedFrame *frame = &scene->frame;
    SAY(caption->subject, "%s", words_graph(frame->graph).text);
    if (!frame->data.m) {
        SAY(caption->step, "Done: a graph without edges has no triangles.");
        return;
    }
    if (frame->phase == RANKED_START)
        SAY(caption->step,
            "The plain kernels merge two lists for each of the %s. These will renumber the "
            "vertices, so that one AND can compare up to 16 neighbours.",
            words_count(frame->data.m, "edge", "edges").text);
    else if (ranked_on_vertices(frame))
        describe_ranking(scene, caption);
    else if (frame->phase == RANKED_LISTS)
        describe_lists(scene, caption);
    else
        (frame->phase < RANKED_HUBS ? describe_packing : describe_counting)(scene, caption);
    (ranked_on_vertices(frame) ? describe_vertex : describe_arc)(scene, caption);
    describe_marks(scene, caption);
}
