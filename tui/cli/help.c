/* Writes --help and --version. */
#include "tui/cli/help.h"

#include <stdio.h>
#include <string.h>

#include "tui/cli/flags.h"

enum { LEFT_COLUMN = 27, PAGE_WIDTH = 80 };

/* Ends a row of which `used` columns are written. */
static void describe(int used, const char *description) {
    if (used >= LEFT_COLUMN) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", LEFT_COLUMN - used, "", description);
}

static void print_flags(const char *heading, FlagSet set) {
    printf("\n%s:\n", heading);
    for (int id = 0; id < FLAG_COUNT; id++) {
        const Flag *flag = &flags[id];
        if (!(set >> id & 1))
            continue;
        int used =
            flag->alias ? printf("  %s, %s", flag->alias, flag->name) : printf("  %s", flag->name);
        if (flag->value)
            used += printf(" %s", flag->value);
        describe(used, flag->help);
    }
}

static void print_choices(const char *heading, InputKind kind, bool generators) {
    int used = printf("  %-11s", heading), indent = used;
    const InputChoice *choice;
    for (int i = 0; (choice = input_choice(i)); i++) {
        if (choice->kind != kind || choice->generator != generators)
            continue;
        if (used + 1 + (int)strlen(choice->name) > PAGE_WIDTH)
            used = printf("\n%*s", indent, "") - 1;
        used += printf(" %s", choice->name);
    }
    putchar('\n');
}

static void print_inputs(const char *what, InputKind kind) {
    printf("\n%s a file (gzipped or not), - for standard input, or one of these:\n", what);
    print_choices("samples", kind, false);
    print_choices("generators", kind, true);
    if (kind != INPUT_GRAPH)
        return;
    printf("Formats:");
    for (int i = 0; graph_format_name(i); i++)
        printf(" %s", graph_format_name(i));
    putchar('\n');
}

static void print_overview(void) {
    puts("warpwalk: walk through GPU algorithms launch by launch, and play Othello.\n\n"
         "Usage: warpwalk [COMMAND] [ARGUMENTS] [FLAGS]\n\nCommands:");
    for (const Command *command = commands; command->name; command++)
        describe(printf("  %s%s%s", command->name, *command->name ? " " : "", command->arguments),
                 command->summary);
    print_flags("Flags (COMMAND --help lists those that apply)", ~(FlagSet)0);
}

void help_print(const Command *command) {
    if (command == commands) {
        print_overview();
    } else {
        printf("warpwalk %s: %s.\n\nUsage: warpwalk %s ", command->name, command->summary,
               command->name);
        if (*command->arguments == '-')
            printf("[FLAGS] %s\n", command->arguments);
        else
            printf("%s%s[FLAGS]\n", command->arguments, *command->arguments ? " " : "");
        if (command->details)
            printf("\n%s\n", command->details);
        print_flags("Flags", command->flags | FLAG(HELP));
    }
    if (command->flags & FLAG(DIRECTED))
        print_inputs("A graph is", INPUT_GRAPH);
    if (command->flags & FLAG(TYPE))
        print_inputs("Numbers are", INPUT_NUMBERS);
    if (command == commands)
        puts("\nExit status: " HELP_EXIT_STATUS);
}

void help_print_version(void) {
    printf("warpwalk %s (%s)\n", WARPWALK_VERSION, WARPWALK_CUDA ? "CUDA and CPU" : "CPU only");
}
