/* The lists of samples, generators and algorithms. */
#include "tui/menu/inputs.h"

#include <stdio.h>
#include <string.h>

#include "engine/games/game_file.h"
#include "engine/input.h"
#include "tui/widgets/dialogs.h"

enum { MOST_OFFERS = 32 };

typedef enum { OFFER_SAMPLE, OFFER_GENERATOR, OFFER_FILE } OfferKind;

typedef struct {
    const char *label, *detail;
    OfferKind kind;
} Offer;

static void describe_offer(void *offers, int index, Choice *choice) {
    const Offer *offer = (Offer *)offers + index;
    snprintf(choice->label, sizeof choice->label, "%s", offer->label);
    snprintf(choice->detail, sizeof choice->detail, "%s", offer->detail);
}

static int list_offers(const Algorithm *algorithm, Offer offers[MOST_OFFERS]) {
    int count = 0;
    if (algorithm->input == TAKES_POSITION)
        for (int i = 0; i < game_sample_count && count < MOST_OFFERS - 1; i++)
            offers[count++] =
                (Offer){game_samples[i].name, game_samples[i].description, OFFER_SAMPLE};
    const InputChoice *choice;
    for (int i = 0; (choice = input_choice(i)) && count < MOST_OFFERS - 1; i++)
        if (strstr(choice->algorithms, algorithm->name))
            offers[count++] = (Offer){choice->name, choice->description,
                                      choice->generator ? OFFER_GENERATOR : OFFER_SAMPLE};
    offers[count++] = (Offer){"A file…", "your own", OFFER_FILE};
    return count;
}

bool inputs_choose(const Algorithm *algorithm, char *name, size_t size) {
    Offer offers[MOST_OFFERS];
    int count = list_offers(algorithm, offers), row = 0;
    while ((row = dialog_choose(algorithm->title, count, row, describe_offer, offers)) >= 0) {
        const Offer *offer = &offers[row];
        snprintf(name, size, "%s", offer->label);
        if (offer->kind == OFFER_SAMPLE ||
            (offer->kind == OFFER_FILE ? dialog_pick_file(algorithm->title, name, size)
                                       : dialog_prompt("How large?", offer->detail, name, size)))
            return true;
    }
    return false;
}

const Algorithm *inputs_choose_algorithm(const char *name) {
    const Algorithm *algorithms[MOST_OFFERS], *algorithm;
    Offer offers[MOST_OFFERS];
    int count = 0;
    for (int i = 0; (algorithm = algorithm_at(i)) && count < MOST_OFFERS; i++)
        if (algorithm->input == TAKES_GRAPH) {
            algorithms[count] = algorithm;
            offers[count++] = (Offer){algorithm->title, algorithm->summary, OFFER_SAMPLE};
        }
    const char *slash = strrchr(name, '/');
    int row = dialog_choose(slash ? slash + 1 : name, count, 0, describe_offer, offers);
    return row < 0 ? NULL : algorithms[row];
}
