// Writing files so that no failure, and no power cut, damages an old one.
#include "support.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static Text syncs; // What each fsync was given, and what the file "a" held at that moment.
static int sync_failure;

// Takes the place of the C library's.
int fsync(int fd) {
    struct stat status;
    fstat(fd, &status);
    Text held = {0};
    file_read("a", 100, &held, &(Error){0});
    if (S_ISDIR(status.st_mode))
        text_format(&syncs, "folder, a=%s; ", text_string(&held));
    else
        text_format(&syncs, "%d bytes, a=%s; ", (int)status.st_size, text_string(&held));
    text_free(&held);
    errno = sync_failure;
    return sync_failure ? -1 : 0;
}

static void assert_syncs(const char *path, const char *text, const char *expected) {
    text_free(&syncs);
    assert_true(file_write(path, text, strlen(text), &(Error){0}));
    assert_string_equal(text_string(&syncs), expected);
}

static void a_file_is_synced_before_its_rename_and_its_folder_after(void **state) {
    (void)state;
    assert_syncs("a", "old", "3 bytes, a=; folder, a=old; ");
    file_skip_sync_of_new_names(true);
    assert_syncs("b", "new", "");
    assert_syncs("a", "newer", "5 bytes, a=old; folder, a=newer; ");
    file_skip_sync_of_new_names(false);

    Error error = {0};
    sync_failure = EIO;
    assert_false(file_write("a", "lost", 4, &error));
    assert_error(&error, "cannot write it: Input/output error");
    assert_file_holds("a", "newer");
    sync_failure = EINVAL;
    assert_true(file_write("a", "cannot be synced", 16, &(Error){0}));
    sync_failure = 0;
    assert_file_holds("a", "cannot be synced");
}

static void assert_begins(const char *path, const char *start, const char *expected_name) {
    Error error = {0};
    Text text = {0};
    text_add(&text, start);
    char *kept = NULL;
    FILE *stream = file_begin_keeping(path, &text, &kept, &error);
    assert_true(stream && file_append(stream, path, &text, &error));
    assert_string_equal(kept ? path_name(kept) : "", expected_name);
    fclose(stream);
    free(kept);
    text_free(&text);
}

static void an_old_log_is_kept_under_a_free_name(void **state) {
    (void)state;
    assert_begins("log", "", "");
    assert_begins("log", "a", ""); // An empty file is not worth keeping.
    assert_begins("log", "b", "log.1");
    assert_int_equal(symlink("nowhere", "log.2") | symlink("log", "link"), 0);
    assert_begins("link", "c", "log.3");
    assert_file_holds("log.1", "aa");
    assert_file_holds("log.3", "bb");
    assert_file_holds("log", "cc");
}

static void a_log_that_cannot_start_changes_nothing(void **state) {
    (void)state;
    Error error = {0};
    Text start = {.data = "too long", .length = 8};
    put_file("full", "old");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    FILE *stream = file_begin_keeping("full", &start, &(char *){NULL}, &error);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_null(stream);
    assert_error(&error, "full: error: cannot write it: File too large");
    assert_file_holds("full", "old");
    assert_false(path_is_file("full.1"));

    char longest[256] = "";
    memset(longest, 'n', sizeof longest - 1);
    assert_true(file_write(longest, "old", 3, &(Error){0}));
    assert_null(file_begin_keeping(longest, &start, &(char *){NULL}, &error));
    assert_error(&error, "cannot keep the old file");
    assert_file_holds(longest, "old");
}

static void a_folder_that_moves_keeps_no_temporary_file(void **state) {
    (void)state;
    Error error = {0};
    NewFile file;
    assert_true(mkdir("here", 0777) == 0 && new_file_open(&file, "here/a", &error));
    assert_int_equal(rename("here", "there"), 0);
    assert_false(new_file_close(&file, true, &error));
    assert_int_equal(rmdir("there"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_synced_before_its_rename_and_its_folder_after),
        cmocka_unit_test(an_old_log_is_kept_under_a_free_name),
        cmocka_unit_test(a_log_that_cannot_start_changes_nothing),
        cmocka_unit_test(a_folder_that_moves_keeps_no_temporary_file),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
