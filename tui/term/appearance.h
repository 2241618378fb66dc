/* The theme that a person chose, from one run to the next. */
#pragma once

void appearance_recall(void);
void appearance_next_theme(void); /* and remembers it */

/* What went wrong in either, to be said once the screen is closed; or NULL. */
const char *appearance_trouble(void);
