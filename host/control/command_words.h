// How a line of a script is split into words, and how words are written so that they split back.
#pragma once

#include "lib/error.h"

// Double quotes group a word, and within them \" and \\ stand for themselves. A line that is blank
// or a comment has none.
bool command_parse_line(const char *line, Strings *words, Error *error);
// Appends a space and the word, in quotes if it needs them.
void command_add_word(Text *line, const char *word);
// No line can hold a line break: command_add_word makes it a space.
bool command_can_hold(const char *word);
