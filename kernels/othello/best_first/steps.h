/* The steps of a round of the best-first search, each as the work of one team or one thread. */
#pragma once

#include "kernels/othello/best_first/policy.h"
#include "kernels/othello/network.h"

/* The stops of one ply. */
typedef struct {
    int ply, begin, end;
} Tier;

/* The tier below, once this one has shared its quotas. Above ply 0 is {-1, 0, 0}. */
PORTABLE Tier tier_next(const Growth *growth, Tier tier) {
    int size = shared_read(&growth->counts->size[tier.ply + 1]);
    Tier next = {tier.ply + 1, tier.end, smaller(tier.end + size, growth->max_stops)};
    return next;
}

/* Lists where each ply begins, and where the last ends. Returns how many there are. */
PORTABLE int tiers_list(const Growth *growth, int begins[GROWTH_MAX_PLIES + 1]) {
    int plies = 0;
    for (begins[0] = 0; plies < GROWTH_MAX_PLIES && growth->counts->size[plies]; plies++)
        begins[plies + 1] = smaller(begins[plies] + growth->counts->size[plies], growth->max_stops);
    return plies;
}

PORTABLE int board_empties(Board board) {
    return 64 - bits_count(board.mine | board.theirs);
}

/* A position after any forced pass. It has no moves if the game is over. */
typedef struct {
    Board board;
    Bits moves;
    bool passed;
} Bud;

PORTABLE Bud bud_of(Board board) {
    Bud bud = {board, board_moves(board, ~(Bits)0), false};
    if (!bud.moves) {
        bud.board = board_pass(board), bud.passed = true;
        bud.moves = board_moves(bud.board, ~(Bits)0);
    }
    return bud;
}

/* The twig of the move that led to a bud, given the evaluation of its board. */
PORTABLE Twig bud_twig(const Temper *temper, Bud bud, int value) {
    int empties = board_empties(bud.board);
    value = bud.moves ? value * (TWIG_UNIT / WEIGHT_UNIT) + (int)(temper->tempo * TWIG_UNIT)
                      : board_score(bud.board, 64) * TWIG_UNIT;
    return twig_of(bud.passed ? value : -value, 0,
                   bud.moves ? smaller(16 + 6 * empties, TWIG_OPEN) : 0);
}

/* The same by one thread alone. */
PORTABLE Twig bud_evaluate(const Temper *temper, const Setting *setting, const Network *network,
                           Bud bud) {
    int patterns = evaluate_finely(setting, bud.board, bud.moves);
    return bud_twig(temper, bud, network_refine(network, bud.board, bud.moves, patterns));
}

PORTABLE Stop stop_of(Board board, float quota, int bar) {
    Stop stop = {board, {{fmaxf(quota, 1), 0, 0}}, (int16_t)bar, 0, STOP_IDLE, false};
    return stop;
}

PORTABLE uint64_t *stop_claim(const Growth *growth, int ply, Key key) {
    return growth->claims + ((uint64_t)key.place * growth->claim_count >> 32) * 2 + ply % 2;
}

/* Of a ply's stops with one position, that with most quota stands for the rest. Claims carry the
 * numbers of the round and the ply, so their table needs no clearing. */
PORTABLE void stop_place(const Growth *growth, int ply, int index, Stop stop) {
    uint64_t rank = ((uint64_t)growth->stamp << 6 | (uint64_t)ply) << 12;
    growth->stops[index] = stop;
    shared_raise_word(stop_claim(growth, ply, table_key(stop.board)),
                      (rank | work_of_size(stop.orders.quota)) << STOP_BITS | (uint64_t)index);
}

PORTABLE int stop_owner(const Growth *growth, int index, Board board, uint64_t claim) {
    int other = (int)(claim & ((1 << STOP_BITS) - 1));
    if (other == index)
        return index;
    Board rival = growth->stops[other].board;
    return rival.mine == board.mine && rival.theirs == board.theirs ? other : index;
}

/* Orders are written even where not all fit, since every sprout below the limit is evaluated. */
PORTABLE void stop_sprout(const Growth *growth, int index, Stop *stop, Bits moves) {
    int first = stop->orders.first = team_add(&growth->counts->sprouts, stop->count);
    stop->role = first + stop->count <= growth->max_sprouts ? STOP_LEAF : STOP_IDLE;
    EACH_HELD(held, smaller(stop->count, growth->max_sprouts - first)) {
        growth->sprouts[first + team_move(held)].order =
            (uint32_t)(index << 6 | bits_nth(moves, team_move(held)));
    }
}

PORTABLE int chosen_before(uint32_t chosen, int move) {
    return bits_count(chosen & ((1u << move) - 1));
}

PORTABLE void stop_branch(const Growth *growth, Tier tier, Stop *stop, Bud bud, const Twig *twigs) {
    float shares[TEAM_HELD];
    int bar = bud.passed ? -stop->bar : stop->bar;
    twigs_share(&growth->temper, twigs, stop->count, board_empties(bud.board),
                (float)bar / TWIG_UNIT, stop->orders.quota, 1, shares);
    uint32_t chosen = 0;
    EACH_HELD(held, stop->count) {
        chosen |= (uint32_t)(shares[held] > 0 || tier.ply < growth->full_plies) << team_move(held);
    }
    chosen = team_total(chosen);
    int first = tier.end + team_add(&growth->counts->size[tier.ply + 1], bits_count(chosen));
    int children = smaller(bits_count(chosen), growth->max_stops - first);
    for (int child = TEAM_LANE; child - TEAM_LANE < children; child += TEAM) {
        int move = bits_nth(chosen, child);
        float share = team_fetch(shares, move);
        if (child < children)
            stop_place(growth, tier.ply + 1, first + child,
                       stop_of(board_play(bud.board, bits_nth(bud.moves, move)), share, -bar));
    }
    stop->role = STOP_INNER, stop->orders.first = first, stop->orders.chosen = chosen;
}

/* Needs:   the ply above has shared its quotas.
 * Leaves:  the stop repeats another, or has handed its quota on to children, or, if the tree ends
 *          here, has a sprout for each of its moves. */
PORTABLE void best_first_share_stop(const Growth *growth, Tier tier, int index) {
    Stop stop = growth->stops[index];
    Key key = table_key(stop.board);
    uint64_t claim = tier.ply ? shared_read(stop_claim(growth, tier.ply, key)) : (uint64_t)index;
    Bud bud = bud_of(stop.board);
    stop.count = (uint8_t)bits_count(bud.moves), stop.passed = bud.passed;
    FanHead head;
    Twig twigs[TEAM_HELD];
    bool fits = stop.count && stop.count <= FAN_MOVES;
    bool known = fits && fan_find(&growth->table, key, stop.count, &head, twigs);
    int owner = stop_owner(growth, index, stop.board, claim);
    if (owner != index)
        stop.role = STOP_REPEAT, stop.orders.first = owner;
    else if (known)
        stop_branch(growth, tier, &stop, bud, twigs);
    else if (fits)
        stop_sprout(growth, index, &stop, bud.moves);
    if (TEAM_LANE)
        return;
    if (stop.count && !known && tier.ply < growth->full_plies + !fits)
        shared_add(&growth->counts->short_lines, 1);
    /* Not its board, which other teams may be reading. */
    Stop *place = growth->stops + index;
    place->orders = stop.orders, place->count = stop.count;
    place->role = stop.role, place->passed = stop.passed;
}

PORTABLE Bud sprout_open(const Growth *growth, Sprout sprout) {
    const Stop *leaf = growth->stops + (sprout.order >> 6);
    Board board = leaf->passed ? board_pass(leaf->board) : leaf->board;
    return bud_of(board_play(board, (int)(sprout.order & 63)));
}

/* Puts the children's news in their twigs, and adds up their work. */
PORTABLE StopReport stop_hear_children(const Growth *growth, Stop stop, Twig *twigs) {
    uint32_t sprouts = 0, leaves = 0;
    EACH_HELD(held, stop.count) {
        int child = stop.orders.first + chosen_before(stop.orders.chosen, team_move(held));
        if (!(stop.orders.chosen >> team_move(held) & 1) || child >= growth->max_stops)
            continue;
        Stop below = growth->stops[child];
        if (below.role == STOP_REPEAT)
            below = growth->stops[below.orders.first];
        else if (below.role != STOP_IDLE)
            sprouts += (uint32_t)below.report.sprouts, leaves += (uint32_t)below.report.leaves;
        if (below.role != STOP_IDLE)
            twigs[held] = below.report.twig;
    }
    StopReport report = {twigs[0], (int32_t)team_total(sprouts), (int32_t)team_total(leaves)};
    return report;
}

/* Needs:   the sprouts are evaluated, and every deeper ply is backed up.
 * Leaves:  its fan is up to date in the table, and it reports what that adds up to. A stop whose
 *          fan has given way to another is idle. */
PORTABLE void best_first_back_up_stop(const Growth *growth, int index) {
    Stop stop = growth->stops[index];
    if (stop.role != STOP_INNER && stop.role != STOP_LEAF)
        return;
    Key key = table_key(stop.board);
    FanHead head = {key.check, 0, 0, 0, stop.count, 0};
    Twig twigs[TEAM_HELD] = {{0, 0, 0}};
    StopReport report = {twigs[0], stop.count, 1};
    Fan *place = stop.role == STOP_LEAF ? fan_make_room(&growth->table, key)
                                        : fan_find(&growth->table, key, stop.count, &head, twigs);
    if (!place) {
        growth->stops[index].role = STOP_IDLE;
        return;
    }
    if (stop.role == STOP_LEAF) {
        EACH_HELD(held, stop.count) {
            twigs[held] = growth->sprouts[stop.orders.first + team_move(held)].twig;
        }
        head.guess = (int16_t)twigs_best(twigs, stop.count).value;
    } else {
        report = stop_hear_children(growth, stop, twigs);
    }
    Twig twig = twigs_combined(&growth->temper, twigs, stop.count, board_empties(stop.board),
                               (float)head.guess / TWIG_UNIT);
    head.work = (uint16_t)twig.work, head.count = stop.count;
    fan_store(&growth->table, place, head, twigs);
    report.twig = twig_of(stop.passed ? twig.value : -twig.value, twig.work, twig.open);
    if (!TEAM_LANE)
        growth->stops[index].report = report;
}

/* The bit of the best move that the tree knows from a board, after any forced pass; or -1. */
PORTABLE int best_first_best_move(const TranspositionTable *table, Board board, Bud bud) {
    FanHead head;
    Twig twigs[TEAM_HELD];
    int count = bits_count(bud.moves);
    if (!count || count > FAN_MOVES || !fan_find(table, table_key(board), count, &head, twigs))
        return -1;
    return bits_nth(bud.moves, twigs_best_move(twigs, count));
}

/* Follows the best moves from stop 0, as far as the tree goes. */
PORTABLE void best_first_follow_line(const Growth *growth) {
    Board board = growth->stops->board;
    int length = 0;
    for (; length < GROWTH_LINE; length++) {
        Bud bud = bud_of(board);
        int square = best_first_best_move(&growth->table, board, bud);
        if (square < 0)
            break;
        growth->counts->line[length] = (int8_t)square;
        board = board_play(bud.board, square);
    }
    growth->counts->line_length = (int8_t)length;
}
