/* The command sort. */
#include <string.h>

#include "engine/sort/sort.h"
#include "tui/cli/progress.h"
#include "tui/commands/batch.h"

static void write_values(FILE *stream, const Numbers *numbers) {
    progress_clear();
    for (size_t i = 0; i < numbers->count && !ferror_unlocked(stream); i++) {
        fputs_unlocked(number_text(numbers->type, numbers->values, i).text, stream);
        putc_unlocked('\n', stream);
    }
}

/* JSON has no number for inf, -inf and nan, so those are strings. */
static json_t *list_values(const Numbers *numbers) {
    json_t *values = json_array();
    for (size_t i = 0; i < numbers->count; i++) {
        NumberText value = number_text(numbers->type, numbers->values, i);
        json_array_append_new(values, strchr(value.text, 'n') ? json_string(value.text)
                                                              : line_number(value.text));
    }
    return values;
}

static void report(const Batch *batch, const SortResult *result) {
    const Numbers *sorted = &result->sorted;
    bool listed = !batch->options->output;
    json_t *line = NULL;
    if (batch->options->json)
        line = json_pack("{sI ss so*}", "count", (json_int_t)sorted->count, "type",
                         number_type_name(sorted->type), "values",
                         listed ? list_values(sorted) : NULL);
    else if (listed)
        write_values(stdout, sorted);
    batch_report(batch, &result->report, line);
}

static bool work(Batch *batch) {
    const Numbers *numbers = &batch->input.numbers;
    bool reverse = batch->options->reverse;
    SortResult result;
    if (!sort_compute(&batch->setup, numbers, reverse, &result, batch->failure))
        return false;
    bool done = !batch->options->verify || sort_verify(numbers, reverse, &result, batch->failure);
    if (done && batch->output.stream)
        write_values(batch->output.stream, &result.sorted);
    done = done && batch_commit(batch);
    if (done)
        report(batch, &result);
    numbers_free(&result.sorted);
    return done;
}

bool command_sort(const Options *options, Failure *failure) {
    return batch_run(&(BatchCommand){INPUT_NUMBERS, .work = work}, options, failure);
}
