// Blocks on a file in three ways, under a thread name for each: on its lock, on writing it, and in faults.
//     file_waits FILE
// The file must be on storage that is slower than memory.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    REPEATS = 40, // storage may answer before a thread has blocked
    HELD_MS = 400,
};

static void require(int holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(1);
    }
}

static void wait_for_lock(const char *path)
{
    require(flock(open(path, O_RDWR), LOCK_EX) == 0, "flock");
}

static void write_through(const char *path)
{
    static const char page[PAGE];
    int file = open(path, O_RDWR);
    for (int i = 0; i < REPEATS; i++)
        require(write(file, page, PAGE) == PAGE && fsync(file) == 0, path);
}

static void fault_in(const char *path)
{
    int file = open(path, O_RDONLY);
    for (int i = 0; i < REPEATS; i++) {
        posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
        char *page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, file, 0);
        require(page != MAP_FAILED && *(volatile char *)page == 0, "mmap");
        munmap(page, PAGE);
    }
}

static void start(const char *name, void (*block)(const char *path), const char *path)
{
    if (fork() == 0) {
        prctl(PR_SET_NAME, name);
        block(path);
        _exit(0);
    }
}

static void finish(void)
{
    int status = 0;
    require(wait(&status) > 0 && status == 0, "child");
}

int main(int count, char **words)
{
    require(count == 2, "usage: file_waits FILE");
    close(open(words[1], O_RDWR | O_CREAT, 0600));
    start("disk", write_through, words[1]);
    finish();
    start("memory", fault_in, words[1]);
    finish();
    unlink(words[1]);

    int lock = open("lock", O_RDWR | O_CREAT, 0600);
    require(flock(lock, LOCK_EX) == 0, "flock");
    start("lock", wait_for_lock, "lock");
    usleep(HELD_MS * 1000);
    flock(lock, LOCK_UN);
    finish();
    return 0;
}
