/* Writes warpwalk(1) in roff. */
#include "tui/cli/manual.h"

#include <stdio.h>

#include "tui/cli/flags.h"
#include "tui/cli/help.h"

/* A line that began with a dot or a quote would be a request, and a bare - is a hyphen. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++)
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else if (*text == '\n')
            fputs("\n\\&", stdout);
        else
            putchar(*text);
}

static void print_item(const char *name, const char *value, const char *description) {
    fputs("\\fB", stdout);
    print_text(name);
    fputs("\\fR \\fI", stdout);
    print_text(value ? value : "");
    fputs("\\fR\n", stdout);
    print_text(description);
    puts(".");
}

static void print_command(const Command *command) {
    fputs(".TP\n\\fBwarpwalk\\fR ", stdout);
    print_item(command->name, command->arguments, command->summary);
    if (command->details) {
        puts(".br");
        print_text(command->details);
        putchar('\n');
    }
    if (command->flags)
        fputs(".br\nFlags:", stdout);
    for (int id = 0; id < FLAG_COUNT; id++)
        if (command->flags >> id & 1) {
            putchar(' ');
            print_text(flags[id].name);
        }
    if (command->flags)
        putchar('\n');
}

void manual_print_page(void) {
    puts(
        ".TH WARPWALK 1 \"\" \"warpwalk " WARPWALK_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\nwarpwalk \\- walk through GPU algorithms launch by launch, and play Othello\n"
        ".SH SYNOPSIS\n\\fBwarpwalk\\fR [\\fICOMMAND\\fR] [\\fIARGUMENTS\\fR] [\\fIFLAGS\\fR]\n"
        ".SH DESCRIPTION\nWith no command it opens a menu. In every screen ? lists the keys and q\n"
        "quits. Without a GPU, everything runs on the CPU.\n.SH COMMANDS");
    for (const Command *command = commands; command->name; command++)
        print_command(command);
    puts(".SH OPTIONS");
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        puts(".TP");
        if (flag->alias)
            printf("\\fB\\%s\\fR, ", flag->alias);
        print_item(flag->name, flag->value, flag->help);
    }
    puts(".SH INPUTS\nA file (gzipped or not), \\- for standard input, or one of these.");
    const InputChoice *choice;
    for (int i = 0; (choice = input_choice(i)); i++) {
        puts(".TP");
        print_item(choice->name, NULL, choice->description);
    }
    puts(".SH EXIT STATUS\n" HELP_EXIT_STATUS "\n"
         ".SH FILES\n.TP\n~/.config/warpwalk/settings.json\nThe theme. XDG_CONFIG_HOME moves it.\n"
         ".TP\n~/.local/state/warpwalk/\nSaved games. XDG_STATE_HOME moves it.\n"
         ".SH SEE ALSO\nThe pages in share/doc/warpwalk, under the prefix that holds the program.");
}
