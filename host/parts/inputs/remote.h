// Which commands are safe from an input that others than the user can send to.
#pragma once

#include "lib/error.h"

// Fails unless the command reads no file of the sender's choosing, writes none, and opens no
// device. The caller must still see that a `use` names something installed, and that a value which
// is set is a number.
bool remote_check(const Strings *words, Error *error);
