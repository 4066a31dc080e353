// The threads of a live process and its descendants.
#include "collector/process_tree.h"
#include "tests/unit/test.h"

#include <unistd.h>

TEST(a_watcher_is_no_part_of_the_tree_that_it_descends_from)
{
    AUTO(process_tree_free) struct process_tree tree = {0};
    CU_ASSERT_TRUE(process_tree_add(&tree, getppid()));
    process_tree_refresh(&tree);
    CU_ASSERT_NOT_EQUAL(tree.threads.count, 0);
    array_each (thread, &tree.threads)
        CU_ASSERT_NOT_EQUAL(thread->pid, getpid());
}
