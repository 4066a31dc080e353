// usage: throng SLEEPERS. Starts that many idle threads, then a busy one that also makes marks, and says
// "ready".
#include "burn.h"

#include <ccviz/marks.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *rest(void *unused)
{
    pause();
    return unused;
}

static APART void *toil(void *unused)
{
    for (;;) {
        BURN(2000000);
        ccviz_mark("lap");
    }
    return unused;
}

int main(int count, char **words)
{
    pthread_t thread;
    for (long i = count > 1 ? strtol(words[1], NULL, 10) : 0; i > 0; i--)
        pthread_create(&thread, NULL, rest, NULL);
    pthread_create(&thread, NULL, toil, NULL);
    puts("ready");
    fflush(stdout);
    pause();
}
