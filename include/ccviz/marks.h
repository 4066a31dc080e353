/* Marks: moments and spans that a program notes for ccviz's timelines. C or C++; there is nothing to link.
 *
 *     ccviz_mark("cache flushed");
 *     ccviz_mark_begin("request");  ...  ccviz_mark_end("request");   on one thread; spans may nest
 *     CCVIZ_MARK_SCOPE("request");                                    a span that ends with its block
 *
 * While no one records, a mark costs a read of the coarse clock. Ten times a second one of them also looks
 * for a recorder. Marks leave errno alone and may be made in signal handlers. Define CCVIZ_NO_MARKS to
 * compile them out.
 *
 * How it works: a recorder holds a read lock on its namespace files, which processes share across most
 * containers and which the kernel drops if it is killed. A mark maps an empty file that bears its name, for
 * an instant. The kernel reports that, with the thread, core and time, to just those who are allowed to
 * profile the program.
 */
#ifndef CCVIZ_MARKS_H
#define CCVIZ_MARKS_H

#define CCVIZ_MARK_MAX_BYTES 200 /* a longer name is cut */

/* Names that end in an underscore are shared with the recorder, and not for programs. */
#define CCVIZ_MARK_PREFIX_ "ccviz-mark:"
#define CCVIZ_MARK_LOCKED_FILES_                   \
    {                                              \
        "/proc/self/ns/user", "/proc/self/ns/time" \
    }
#define CCVIZ_MARK_LOCKED_BYTE_ 0x63637a
#define CCVIZ_MARK_MOMENT_ 'M'
#define CCVIZ_MARK_BEGIN_ 'B'
#define CCVIZ_MARK_END_ 'E'

#if defined(__linux__) && defined(__LP64__) && !defined(CCVIZ_NO_MARKS)

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* Declared here, and the constants spelt out, because strict modes such as -std=c99 hide them. */
#ifdef __cplusplus
extern "C" {
#endif
extern long ccviz_syscall_(long number, ...) __asm__("syscall");
extern int ccviz_clock_gettime_(int clock, long *seconds_and_ns) __asm__("clock_gettime");
#ifdef __cplusplus
}
#endif

enum {
    CCVIZ_AT_FDCWD_ = -100,
    CCVIZ_O_CLOEXEC_ = 02000000,
    CCVIZ_MFD_CLOEXEC_ = 1,
    CCVIZ_CLOCK_MONOTONIC_COARSE_ = 6
};

static __inline__ int ccviz_find_recorder_(void)
{
    const char *const paths[] = CCVIZ_MARK_LOCKED_FILES_;
    int found = 0, saved_errno = errno;
    unsigned i;
    for (i = 0; i < sizeof paths / sizeof paths[0] && !found; i++) {
        long file = ccviz_syscall_(SYS_openat, CCVIZ_AT_FDCWD_, paths[i], O_RDONLY | CCVIZ_O_CLOEXEC_);
        struct flock lock;
        if (file < 0)
            continue;
        __builtin_memset(&lock, 0, sizeof lock);
        lock.l_type = F_WRLCK;
        lock.l_start = CCVIZ_MARK_LOCKED_BYTE_;
        lock.l_len = 1;
        found = ccviz_syscall_(SYS_fcntl, file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
        ccviz_syscall_(SYS_close, file);
    }
    errno = saved_errno;
    return found;
}

/* Whether a recorder runs on this machine: for skipping the work of making up a name. */
static __inline__ int ccviz_marks_wanted(void)
{
    static long last_look; /* twice the tenth of a second that it was in, plus the answer */
    long now[2] = {0, 0}, tenth, look = __atomic_load_n(&last_look, __ATOMIC_RELAXED);
    ccviz_clock_gettime_(CCVIZ_CLOCK_MONOTONIC_COARSE_, now);
    tenth = 1 + now[0] * 10 + now[1] / 100000000;
    if (look >> 1 != tenth) {
        look = tenth * 2 + ccviz_find_recorder_();
        __atomic_store_n(&last_look, look, __ATOMIC_RELAXED);
    }
    return (look & 1) != 0;
}

static __inline__ void ccviz_send_mark_(char kind, const char *name)
{
    char text[sizeof CCVIZ_MARK_PREFIX_ + CCVIZ_MARK_MAX_BYTES + 1] = CCVIZ_MARK_PREFIX_;
    int saved_errno = errno;
    unsigned i;
    long file, address;
    text[sizeof CCVIZ_MARK_PREFIX_ - 1] = kind;
    for (i = 0; name && i < CCVIZ_MARK_MAX_BYTES && name[i]; i++)
        text[sizeof CCVIZ_MARK_PREFIX_ + i] = name[i];
    file = ccviz_syscall_(SYS_memfd_create, text, CCVIZ_MFD_CLOEXEC_);
    if (file >= 0) {
        address = ccviz_syscall_(SYS_mmap, 0L, 1L, 0L + (PROT_READ | PROT_EXEC), 0L + MAP_PRIVATE, file, 0L);
        if (address != -1)
            ccviz_syscall_(SYS_munmap, address, 1L);
        ccviz_syscall_(SYS_close, file);
    }
    errno = saved_errno;
}

#else

static __inline__ int ccviz_marks_wanted(void)
{
    return 0;
}

static __inline__ void ccviz_send_mark_(char kind, const char *name)
{
    (void)kind;
    (void)name;
}

#endif

static __inline__ void ccviz_mark(const char *name)
{
    if (ccviz_marks_wanted())
        ccviz_send_mark_(CCVIZ_MARK_MOMENT_, name);
}

static __inline__ void ccviz_mark_begin(const char *name)
{
    if (ccviz_marks_wanted())
        ccviz_send_mark_(CCVIZ_MARK_BEGIN_, name);
}

/* Ends the thread's latest open span of that name; with NULL, of any name. */
static __inline__ void ccviz_mark_end(const char *name)
{
    if (ccviz_marks_wanted())
        ccviz_send_mark_(CCVIZ_MARK_END_, name);
}

static __inline__ const char *ccviz_enter_scope_(const char *name)
{
    ccviz_mark_begin(name);
    return name;
}

static __inline__ void ccviz_leave_scope_(const char *const *name)
{
    ccviz_mark_end(*name);
}

#define CCVIZ_PASTE_(a, b) a##b
#define CCVIZ_SCOPE_NAME_(line) CCVIZ_PASTE_(ccviz_scope_, line)

/* The name must last until the block ends. */
#define CCVIZ_MARK_SCOPE(name)                                                                           \
    __attribute__((cleanup(ccviz_leave_scope_), unused)) const char *const CCVIZ_SCOPE_NAME_(__LINE__) = \
        ccviz_enter_scope_(name)

#endif
