#include "tests/unit/samples.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/driver_cache.h"

enum { ENTRY_BYTES = 1024 * 1024 };

/* Relative paths are then inside the test's folder. */
static void begin_in(const char *folder) {
    static const char *const variables[] = {
        "XDG_CACHE_HOME",     "CACHE_DIRECTORY",       "CUDA_CACHE_PATH",
        "CUDA_CACHE_MAXSIZE", "POCL_CACHE_DIR",        "NEO_CACHE_DIR",
        "NEO_CACHE_MAX_SIZE", "MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_MAX_SIZE",
        "AMD_COMGR_CACHE_DIR"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    assert_int_equal(mkdir(folder, 0700), 0);
    assert_int_equal(chdir(folder), 0);
}

static void plant(const char *name, time_t used) {
    char *path = xstrdup(name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(posix_fallocate(file, 0, ENTRY_BYTES), 0);
    assert_int_equal(futimens(file, (struct timespec[]){{used, 0}, {1, 0}}), 0);
    close(file);
    free(path);
}

static bool exists(const char *path) {
    return path && access(path, F_OK) == 0;
}

static void places_and_limits_are_set_only_where_none_is_chosen(void **state) {
    begin_in(*state);
    setenv("NEO_CACHE_DIR", "theirs", true);
    setenv("NEO_CACHE_MAX_SIZE", "7", true);
    driver_cache_prepare("own", 2048);
    assert_string_equal(getenv("NEO_CACHE_DIR"), "theirs");
    assert_string_equal(getenv("NEO_CACHE_MAX_SIZE"), "7");
    assert_string_equal(getenv("CUDA_CACHE_PATH"), "own/nvidia");
    assert_string_equal(getenv("CUDA_CACHE_MAXSIZE"), "2048");
    assert_string_equal(getenv("MESA_SHADER_CACHE_MAX_SIZE"), "2K");
    assert_true(exists(getenv("POCL_CACHE_DIR")));
}

static void the_least_recently_used_programs_go_whole(void **state) {
    begin_in(*state);
    driver_cache_prepare("own", 1);
    plant("own/pocl/kcache/AA/old/program.bc", 200);
    plant("own/pocl/kcache/AA/old/kernel/1-1-1/kernel.so", 200);
    plant("own/pocl/kcache/AA/used/program.bc", 100);
    plant("own/pocl/kcache/AA/used/kernel/1-1-1/kernel.so", 400);
    plant("own/pocl/kcache/BB/new/program.bc", 300);
    plant("own/pocl/kcache/tempfile_left", 50);
    plant("own/notes", 1);
    driver_cache_trim("own", ENTRY_BYTES * 9 / 2);
    assert_false(exists("own/pocl/kcache/tempfile_left"));
    assert_false(exists("own/pocl/kcache/AA/old"));
    assert_true(exists("own/pocl/kcache/AA/used/program.bc"));
    assert_true(exists("own/pocl/kcache/BB/new/program.bc"));
    assert_true(exists("own/notes"));
}

static void a_cache_that_others_share_is_never_trimmed(void **state) {
    static const char program[] = "own-not/pocl/kcache/AA/theirs/program.bc";
    begin_in(*state);
    plant(program, 1);
    setenv("XDG_CACHE_HOME", "own-not", true);
    driver_cache_prepare("own", 1);
    assert_null(getenv("POCL_CACHE_DIR"));
    driver_cache_trim("own", 1);
    assert_true(exists(program));

    assert_int_equal(symlink("../own-not/pocl", "own/pocl"), 0);
    setenv("POCL_CACHE_DIR", "own/pocl/kcache", true);
    driver_cache_trim("own", 1);
    assert_true(exists(program));

    /* As under the unit, where systemd has made the folder for gpuvet alone. */
    unsetenv("POCL_CACHE_DIR");
    setenv("CACHE_DIRECTORY", "own-not", true);
    driver_cache_trim("own", 1);
    assert_false(exists(program));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_WITH_FILE(places_and_limits_are_set_only_where_none_is_chosen),
        TEST_WITH_FILE(the_least_recently_used_programs_go_whole),
        TEST_WITH_FILE(a_cache_that_others_share_is_never_trimmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
