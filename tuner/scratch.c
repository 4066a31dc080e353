// Makes and removes the folder.
#include "tuner/scratch.h"

#include <unistd.h>

struct ccviz_error *scratch_open(struct scratch *scratch)
{
    AUTO_FREE char *folder = string_format("%s/ccviz-tune-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    if (!mkdtemp(folder))
        return error_errno("cannot make %s (set TMPDIR)", folder);
    scratch->trace_path = string_format("%s/trial.dat", folder);
    scratch->folder = STEAL(folder);
    return NULL;
}

void scratch_close(struct scratch *scratch)
{
    if (!scratch->folder)
        return;
    unlink(scratch->trace_path);
    rmdir(scratch->folder);
    free(STEAL(scratch->trace_path));
    free(STEAL(scratch->folder));
}
