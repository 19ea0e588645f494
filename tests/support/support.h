// What the unit tests share: a scratch folder, seeded particles, and checks on errors.
#pragma once

#include "base/new_file.h"
#include "formats/rows.h"
#include "lib/path.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>
#undef fail // cmocka's macro hides the function in base/error.h.

// For cmocka_run_group_tests: the tests run inside a new, empty folder.
int scratch_enter(void **state);
int scratch_leave(void **state);

void put_file(const char *path, const char *text);
void put_bytes(const char *path, const void *bytes, size_t size);
Text get_file(const char *path);
// Also asserts that no temporary file lies beside it.
void assert_file_holds(const char *path, const char *text);

// Asserts that the first problem, as the user sees it, holds the words. Then clears the error.
void assert_error(Error *error, const char *words);
void assert_no_error(const Error *error);

uint32_t random_next(uint64_t *seed);

// From text such as "vec3 position float mass".
Layout layout_of(const char *declarations);
// With names that are easily confused with each other, and with the usual columns.
Layout random_layout(uint64_t *seed);

// Rows in memory. The caller frees `context`, which holds the words.
Rows random_rows(const Layout *layout, uint32_t count, uint64_t *seed);
// Reads in uneven batches. Null if that fails; otherwise the caller frees it.
Word *read_all(Rows *rows, Error *error);

// Loads the file, and asserts on its rows written as "1 2 3|4 5 6" with four digits, "-" for what
// is absent, " unused:NAME" for each unused column, and " noted" if there are notes.
void assert_points(const char *path, const char *declarations, const char *expected);
void assert_points_refused(const char *path, const char *declarations, const char *words);
