/* The manual page and the shells' completions, from the tables of commands and flags. */
#pragma once

void manual_print_page(void);
void manual_print_bash(void);
void manual_print_zsh(void);
void manual_print_fish(void);
