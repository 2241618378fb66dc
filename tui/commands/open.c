/* Plain `warpwalk [FILE]`: the menu, or whatever the file holds. */
#include "tui/cli/commands.h"
#include "tui/menu/menu.h"
#include "tui/term/terminal.h"

bool command_open(const Options *options, Failure *failure) {
    const char *name = options->arguments[0];
    InputKind kind;
    /* A mistyped command arrives as a file: say so before asking for a terminal. */
    if (name && !input_kind(name, &kind, failure))
        return false;
    if (!terminal_open((TerminalOptions){options->ascii, options->no_mouse}, failure))
        return false;
    bool done = true;
    if (name)
        done = menu_open_file(options, name, failure);
    else
        menu_run(options);
    terminal_close();
    return done;
}
