// The cores that each thread of a process tree had before ccviz placed it, so that it can have them back.
//
// Every change is written down before it is made: in a journal file, for `ccviz place --undo`, and to a guard
// process, which restores the masks if ccviz dies without doing so.
#pragma once

#include "base/intern.h"
#include "collector/process_tree.h"

enum mask_keeping {
    MASKS_DRY,       // no mask is changed
    MASKS_FORGOTTEN, // the process is ccviz's own, and ends with its placement
    MASKS_BORROWED,  // given back at the close
    MASKS_LEFT,      // left in place, for a later undo
};

// Start from all zeros.
struct own_masks {
    struct process_tree tree;
    enum mask_keeping keeping;
    struct strings lists;   // of cores, as "0-3"
    struct map by_thread;   // live_thread_key to its own list
    struct map given_lists; // those that ccviz has set
    string_id root_list;    // for a thread that was born to a placed one
    char *journal_path;
    int journal, guard; // open where journal_path is set, and where has_guard
    bool has_guard;
    bool has_failed; // to write a change down, so it makes no more
};

// For MASKS_BORROWED. Call it first, and before becoming a subreaper, which would adopt the guard.
MUST_CHECK struct ccviz_error *own_masks_guard(struct own_masks *masks);

// Once masks->tree has its processes. Fails where another ccviz is placing them.
MUST_CHECK struct ccviz_error *own_masks_open(struct own_masks *masks, enum mask_keeping keeping);

struct own_masks own_masks_of_child(pid_t child); // open, as MASKS_FORGOTTEN

// Notes the thread's mask as its own, unless that is ccviz's doing, directly or by inheritance.
void own_masks_note(struct own_masks *masks, const struct live_thread *thread);
const char *own_masks_list(const struct own_masks *masks, const struct live_thread *thread);

// False, with errno set, where the kernel refuses.
bool own_masks_replace(struct own_masks *masks, const struct live_thread *thread,
                       const struct core_set *cores);

// Each leaves alone a mask that ccviz did not set. The second gives the number of threads changed.
bool own_masks_give_back(struct own_masks *masks, const struct live_thread *thread);
size_t own_masks_give_all_back(struct own_masks *masks);

void own_masks_close(struct own_masks *masks); // accepts all zeros

#define AUTO_OWN_MASKS AUTO(own_masks_close)

// Restores what earlier runs of ccviz left on the tree's threads, and counts those changed.
MUST_CHECK struct ccviz_error *own_masks_undo(const struct process_tree *tree, size_t *restored);
