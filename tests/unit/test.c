// Runs the registered tests; an argument keeps those whose file or name has it.
#include "tests/unit/test.h"

#include "base/array.h"
#include "base/file.h"
#include "base/map.h"

#include <CUnit/Basic.h>
#include <inttypes.h>
#include <math.h>
#include <sys/mman.h>

struct test {
    const char *file, *name;
    void (*run)(void);
};

static ARRAY(struct test) tests;
static ARRAY(char *) file_paths;

void test_register(const char *file, const char *name, void (*run)(void))
{
    array_push(&tests, {file, name, run});
}

PRINTF_LIKE(5, 6)
static void expect(bool holds, bool fatal, const char *file, int line, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    CU_assertImplementation(holds, line, message, file, "", fatal);
}

void expect_int(int64_t actual, int64_t expected, const char *what, const char *file, int line)
{
    expect(actual == expected, false, file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
}

void expect_near(double actual, double expected, double margin, const char *what, const char *file, int line)
{
    expect(fabs(actual - expected) <= margin, false, file, line, "%s is %g, not %g", what, actual, expected);
}

void expect_text(const char *actual, const char *expected, const char *what, const char *file, int line)
{
    expect(actual && strcmp(actual, expected) == 0, false, file, line, "%s is '%s', not '%s'", what,
           actual ?: "(null)", expected);
}

void expect_ok(struct ccviz_error *error, const char *file, int line)
{
    expect(!error, true, file, line, "failed: %s", error ? error->message : "");
}

void expect_error(struct ccviz_error *error, const char *part, const char *file, int line)
{
    expect(error && strstr(error->message, part), false, file, line, "the error is '%s', without '%s'",
           error ? error->message : "", part);
    ccviz_error_free(error);
}

const char *test_file(const void *bytes, size_t size)
{
    int descriptor = memfd_create("test", MFD_CLOEXEC);
    CU_ASSERT_FATAL(write_fully(descriptor, bytes, size));
    array_push(&file_paths, string_format("/proc/self/fd/%d", descriptor));
    return *array_last(&file_paths);
}

uint32_t test_random(uint64_t *seed, uint32_t limit)
{
    return hash_mix(hash_mix(++*seed, 1), 2) % limit;
}

int main(int count, char **words)
{
    CU_initialize_registry();
    array_each (test, &tests) {
        if (count > 1 && !strstr(test->file, words[1]) && !strstr(test->name, words[1]))
            continue;
        CU_add_test(CU_get_suite(test->file) ?: CU_add_suite(test->file, NULL, NULL), test->name, test->run);
    }
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() && !CU_get_number_of_failures();
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
