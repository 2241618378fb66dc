/* Starts the second run and the race when they are first asked for. */
#include "tui/viewer/pair.h"

#include "tui/viewer/loading.h"
#include "tui/viewer/race_panel.h"
#include "tui/widgets/dialogs.h"

static bool has_input(const Pair *pair) {
    if (!pair->shown->job.algorithm)
        dialog_message("Plain and tuned",
                       "Only the built-in algorithms come as plain and tuned kernels, and only "
                       "while they run: open the input with warpwalk watch.");
    return pair->shown->job.algorithm;
}

void pair_switch(Pair *pair) {
    Failure failure = {0};
    if (!has_input(pair))
        return;
    Session *other = pair->hidden;
    if (!other) {
        other = session_start_other(pair->shown, &failure);
        bool ready = other && loading_wait(other);
        if (ready)
            failure = other->failure;
        if (failure.status)
            dialog_failure(&failure);
        if (!ready || failure.status) {
            session_close(other);
            return;
        }
    }
    pair->hidden = pair->shown;
    pair->shown = other;
}

void pair_compare(Pair *pair) {
    const Session *session = pair->shown;
    Failure failure = {0};
    if (!has_input(pair))
        return;
    if (!session->job.algorithm->repeatable)
        dialog_message("Plain and tuned",
                       "The two searches do different work, so their throughput says little. To "
                       "time them on a position, run warpwalk solve with each --kernel.");
    else if (pair->race ||
             (pair->race = race_start(&session->job, session->options.threads, &failure)))
        race_panel_show(pair->race, session->job.kernel);
    else
        dialog_failure(&failure);
}

void pair_close(Pair *pair) {
    race_close(pair->race);
    session_close(pair->hidden);
    session_close(pair->shown);
}
