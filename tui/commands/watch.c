/* The commands that open the viewer: watch and replay. */
#include <stdio.h>
#include <string.h>

#include "tui/cli/commands.h"
#include "tui/cli/suggest.h"
#include "tui/viewer/viewer.h"

static bool unknown_algorithm(const char *name, Failure *failure) {
    char names[128] = "";
    const Algorithm *algorithm;
    for (int i = 0; (algorithm = algorithm_at(i)); i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                 !i                    ? ""
                 : algorithm_at(i + 1) ? ", "
                                       : " or ",
                 algorithm->name);
    return fail(failure, STATUS_INPUT, "cannot watch '%s': choose %s; %s", name, names,
                suggest_algorithm(name).text);
}

bool command_watch(const Options *options, Failure *failure) {
    const Algorithm *algorithm = algorithm_find(options->arguments[0]);
    if (!algorithm)
        return unknown_algorithm(options->arguments[0], failure);
    if (options->cards.count && strcmp(algorithm->name, "apsp") != 0)
        return fail(failure, STATUS_INPUT, "--gpus applies only to apsp");
    const Bug *bug = bug_numbered(options->bug);
    const char *input = options->arguments[1] || !bug ? options->arguments[1] : bug->input;
    return viewer_run(options, algorithm, input, failure);
}

bool command_replay(const Options *options, Failure *failure) {
    return viewer_run(options, NULL, options->arguments[0], failure);
}
