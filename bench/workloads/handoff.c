// Does nothing but switch: on each core, two threads hand a byte to and fro. Prints the seconds that it took.
// usage: handoff ROUNDS
#include "bench/workloads/clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct player {
    pthread_t thread;
    int core, from, to;
};

static long rounds;

static void *play(void *context)
{
    const struct player *player = context;
    cpu_set_t core = {0};
    CPU_SET(player->core, &core);
    sched_setaffinity(0, sizeof core, &core);
    char ball;
    for (long round = 0; round < rounds; round++)
        if (read(player->from, &ball, 1) != 1 || write(player->to, &ball, 1) != 1)
            abort();
    return NULL;
}

int main(int count, char **words)
{
    static struct player players[2 * CPU_SETSIZE];
    rounds = count > 1 ? strtol(words[1], NULL, 10) : 0;
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    double start_s = now_s();
    struct player *next = players;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        int there[2], back[2];
        if (!CPU_ISSET(core, &allowed))
            continue;
        if (pipe(there) || pipe(back) || write(there[1], "", 1) != 1)
            return EXIT_FAILURE;
        *next++ = (struct player){.core = core, .from = there[0], .to = back[1]};
        *next++ = (struct player){.core = core, .from = back[0], .to = there[1]};
    }
    for (struct player *player = players; player < next; player++)
        if (pthread_create(&player->thread, NULL, play, player))
            return EXIT_FAILURE;
    while (next > players)
        pthread_join((--next)->thread, NULL);
    printf("took %f s\n", now_s() - start_s);
    return EXIT_SUCCESS;
}
