// Keeps a probe on some tracepoints, for as long as it sleeps.
// usage: hold_tracepoints ID...
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int count, char **ids)
{
    for (int i = 1; i < count; i++) {
        struct perf_event_attr event = {PERF_TYPE_TRACEPOINT, sizeof event, strtoull(ids[i], NULL, 10),
                                        .disabled = 1};
        if (syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0) {
            perror(ids[i]);
            return EXIT_FAILURE;
        }
    }
    pause();
}
