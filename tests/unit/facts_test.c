// How a trace's facts are shown.
#include "events/facts.h"
#include "tests/unit/test.h"

static void expect_shown(const char *recorded, const char *expected)
{
    AUTO(facts_free) struct trace_facts facts = {0};
    facts.command_line = strings_intern(&facts.strings, recorded);
    AUTO_FREE char *shown = facts_command(&facts);
    EXPECT_TEXT(shown, expected);
}

TEST(a_title_loses_the_empty_arguments_behind_it)
{
    expect_shown("'redis-server *:6379' '' '' '' '' ''", "'redis-server *:6379'");
    expect_shown("grep -c ''", "grep -c ''");
    expect_shown("sed '' '' file", "sed '' '' file");
    expect_shown("", "");
}
