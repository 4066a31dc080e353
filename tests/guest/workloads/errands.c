// Makes a known number of calls, marks and waits, on two threads and in a child.
#include "burn.h"

#include <ccviz/marks.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static APART void errand_often(void)
{
    NO_TAIL_CALL();
}

static APART void errand_once(void)
{
    CCVIZ_MARK_SCOPE("busy <part>");
    BURN(40000000);
}

static APART __attribute__((used)) void errand_never(void)
{
    NO_TAIL_CALL();
}

static APART void nap(void)
{
    usleep(50000);
    NO_TAIL_CALL();
}

static APART void *run_errands(void *unused)
{
    for (int i = 0; i < 100; i++)
        errand_often();
    ccviz_mark("errands done");
    return unused;
}

int main(void)
{
    run_errands(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, run_errands, NULL);
    pthread_join(thread, NULL);
    if (fork() == 0) {
        run_errands(NULL);
        return 0;
    }
    wait(NULL);
    errand_once();
    ccviz_mark_begin("naps");
    for (int i = 0; i < 4; i++)
        nap();
    ccviz_mark_end("naps");
    return 0;
}
