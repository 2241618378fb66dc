/* The files of numbers that are more than a list. */
#pragma once

#include "graphs/numbers.h"
#include "graphs/scan.h"

/* Whether it is a value for a list: a decimal, nan or an infinity. */
bool number_list_takes(Slice word);

/* The arguments are those of numbers_read_file. */
bool npy_read(Slice file, const NumberOptions *options, Numbers *numbers, ReadReport *report);
bool number_table_read(Slice file, const NumberOptions *options, Numbers *numbers,
                       ReadReport *report);
