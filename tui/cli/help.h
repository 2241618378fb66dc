/* --help and --version, written from the tables of commands, flags and inputs. */
#pragma once

#include "tui/cli/commands.h"

#define WARPWALK_VERSION "0.1.0"

/* The help of one command; that of the nameless one lists them all. */
void help_print(const Command *command);
void help_print_version(void);
