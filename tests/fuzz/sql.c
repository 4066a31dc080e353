// Fuzzes queries in SQL, and so the plans and limits that SQLite hands to the virtual tables.
#include "tests/fuzz/harness.h"
#include "views/sql/statement.h"

enum {
    MOST_ROWS = 100,
    MOST_CHECKS = 20,
    LONGEST_VALUE = 1 << 16,
};

static const char trace[] = "a-1 [000] 5.000000: sched_switch: a:1 [120] S ==> b:2 [120]\n"
                            "b-2 [000] 5.500000: irq_handler_entry: irq=40 name=nvme0q1\n"
                            "c-3 [001] 6.000000: sched_switch: c:3 [120] R ==> a:1 [120]\n"
                            "b-2 [000] 9.000000: sched_switch: b:2 [120] D ==> c:3 [120]\n";

static int checks;

static int has_run_long(void *unused)
{
    (void)unused;
    return ++checks > MOST_CHECKS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct model *model;
    if (!model)
        model = fuzz_open((const uint8_t *)trace, strlen(trace));
    checks = 0;
    statements_stop_when(has_run_long);
    AUTO_FREE char *query = string_copy_part((const char *)data, size);
    AUTO_SELECTION struct selection selection = {0};
    struct question question = {model, &selection};
    AUTO_STATEMENT struct statement statement = {0};
    AUTO_TABLE struct table *rows = NULL;
    AUTO_ERROR struct ccviz_error *error =
        selection_resolve(model, &(struct selection_request){0}, &selection)
            ?: statement_open(&statement, &question, query);
    if (error)
        return 0;
    sqlite3_limit(statement.database.connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    error = statement_rows(&statement, MOST_ROWS, &rows);
    return 0;
}
