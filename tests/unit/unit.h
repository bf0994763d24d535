/* All unit tests link into one program, on GLib's test framework. `unit-tests -p /SUITE` runs one
 * suite. */
#pragma once

#include "base/span.h"

#include <glib.h>

void unit_register(const char *path, GTestFunc test);

/* Defines the test /suite/name. */
#define TEST(suite, name)                                                                          \
    static void test_##suite##_##name(void);                                                       \
    __attribute__((constructor)) static void register_##suite##_##name(void)                       \
    {                                                                                              \
        unit_register("/" #suite "/" #name, test_##suite##_##name);                                \
    }                                                                                              \
    static void test_##suite##_##name(void)

#define assert_span(span, expected)                                                                \
    do {                                                                                           \
        g_autofree char *span_text = span_dup(span);                                               \
        g_assert_cmpstr(span_text, ==, expected);                                                  \
    } while (0)

/* The path of a file of the public test data, which lies under $EVCRAWL_TEST_DATA. If it is absent
 * the test is marked as skipped, and must return. */
char *unit_data_path(const char *name);
