// usage: places PLUGIN PROGRAM... Burns time in each place where code is hard to name or to unwind, and then
// runs each program, with the argument 10.
#include "burn.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STEPS = 40000000,
    CODE_BYTES = 4096,
};

static APART void in_plugin(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    ((void (*)(long))dlsym(plugin, "plugin_work"))(STEPS);
    dlclose(plugin);
}

static APART void in_vdso(void)
{
    for (int i = 0; i < STEPS / 50; i++)
        clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
}

static APART void in_kernel(void)
{
    for (int i = 0; i < STEPS / 200; i++)
        getppid();
}

static APART void in_handler(int signal)
{
    (void)signal;
    BURN(STEPS);
}

static APART void raise_signal(void)
{
    signal(SIGUSR1, in_handler);
    raise(SIGUSR1);
    NO_TAIL_CALL();
}

static APART void in_child(void)
{
    BURN(STEPS);
}

static APART void under_huge_frame(void)
{
    char room[100 << 10];
    __asm__ volatile("" : : "r"(room) : "memory");
    BURN(STEPS);
}

// Makes a function that keeps a frame pointer and counts down its argument.
static APART void in_generated_code(void)
{
#ifdef __x86_64__
    static const unsigned char code[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0xff, 0xcf, 0x75, 0xfb, 0x5d, 0xc3};
#else
    static const unsigned code[] = {0xa9bf7bfd, 0x910003fd, 0xf1000400, 0x54ffffe1, 0xa8c17bfd, 0xd65f03c0};
#endif
    char *page = mmap(NULL, CODE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    mprotect(page, CODE_BYTES, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(page, page + sizeof code);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx %zx JS:*countDown app.js:7\n", (unsigned long)page, sizeof code);
    fclose(map);
    ((void (*)(long))page)(STEPS);
    NO_TAIL_CALL();
}

int main(int count, char **words)
{
    in_plugin(words[1]);
    in_vdso();
    in_kernel();
    raise_signal();
    under_huge_frame();
    in_generated_code();
    for (int i = 2; i < count; i++) {
        if (fork() == 0) {
            in_child();
            execlp(words[i], words[i], "10", NULL);
            return 1;
        }
        wait(NULL);
    }
    return 0;
}
