// CUnit tests that register themselves: TEST(what_it_shows) { … } in any file of this folder.
#pragma once

#include "base/error.h"

#include <CUnit/CUnit.h>

void test_register(const char *file, const char *name, void (*run)(void));

#define TEST(name)                                                 \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register(__FILE__, #name, name);                      \
    }                                                              \
    static void name(void)

// Like CU_ASSERT_EQUAL and its kin, but a failure shows both values.
#define EXPECT_INT(actual, expected) expect_int(actual, expected, #actual, __FILE__, __LINE__)
#define EXPECT_NEAR(actual, expected, margin) \
    expect_near(actual, expected, margin, #actual, __FILE__, __LINE__)
#define EXPECT_TEXT(actual, expected) expect_text(actual, expected, #actual, __FILE__, __LINE__)

// Both free the error. EXPECT_OK ends the test where there is one.
#define EXPECT_OK(call) expect_ok(call, __FILE__, __LINE__)
#define EXPECT_ERROR(call, part_of_message) expect_error(call, part_of_message, __FILE__, __LINE__)

void expect_int(int64_t actual, int64_t expected, const char *what, const char *file, int line);
void expect_near(double actual, double expected, double margin, const char *what, const char *file, int line);
void expect_text(const char *actual, const char *expected, const char *what, const char *file, int line);
void expect_ok(struct ccviz_error *error, const char *file, int line);
void expect_error(struct ccviz_error *error, const char *part, const char *file, int line);

// A file of these bytes that lasts until the tests end.
const char *test_file(const void *bytes, size_t size);

// The next of a sequence that depends only on the seed, below `limit`.
uint32_t test_random(uint64_t *seed, uint32_t limit);
