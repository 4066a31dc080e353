/* Marks: moments and spans that a program notes for ccviz's timelines. C or C++; there is nothing to link.
 *
 *     ccviz_mark("cache flushed");
 *     ccviz_mark_begin("request");  ...  ccviz_mark_end("request");   on one thread; spans may nest
 *     CCVIZ_MARK_SCOPE("request");                                    a span that ends with its block
 *
 * While no one records, a mark costs a read of the coarse clock. Ten times a second one of them also looks
 * for a recorder. While one records, a mark is a write to shared memory, with no lock and no system call.
 * Marks leave errno alone and may be made in signal handlers. Define CCVIZ_NO_MARKS to compile them out.
 *
 * How it works: a recorder holds read locks on its namespace files, which processes share across most
 * containers and which the kernel drops if it is killed. A program that finds one makes a file in memory,
 * with a ring of marks for each core, and sends a notice of it. A notice is an empty file that bears a text
 * as its name, mapped for an instant: the kernel reports that to just those who may profile the program.
 * Until the recorder has opened the rings, the first marks go as notices too, so that a program may end at
 * once and lose none.
 */
#ifndef CCVIZ_MARKS_H
#define CCVIZ_MARKS_H

#define CCVIZ_MARK_MAX_BYTES 200 /* a longer name is cut */

/* Names that end in an underscore are shared with the recorder, and not for programs. */
#define CCVIZ_MARK_PREFIX_ "ccviz-mark:"
#define CCVIZ_MARK_AREA_NAME_ "ccviz-marks-1"
#define CCVIZ_MARK_LOCKED_FILES_                   \
    {                                              \
        "/proc/self/ns/user", "/proc/self/ns/time" \
    }
/* Every recorder locks this byte. One that reads rings also locks a later byte, which its start time picks;
 * and, where it has launched a program, the earlier byte at their process group's id plus 1. */
#define CCVIZ_MARK_LOCKED_BYTE_ 0x63637a

/* The first letter of a notice. The last two go on with the area's descriptor and the pid, in 8 hex digits
 * each. */
#define CCVIZ_MARK_MOMENT_ 'M'
#define CCVIZ_MARK_BEGIN_ 'B'
#define CCVIZ_MARK_END_ 'E'
#define CCVIZ_MARK_AREA_READY_ 'R'
#define CCVIZ_MARK_AREA_UNREAD_ 'U' /* marks are going to it all the same */

enum {
    CCVIZ_MARK_RINGS_ = 32,
    CCVIZ_MARK_CELLS_ = 1 << 16, /* of a ring, whose oldest are overwritten */
    CCVIZ_MARK_FIRST_TEXT_ = 12,
    CCVIZ_MARK_MORE_TEXT_ = 28,
    CCVIZ_MARK_SEALS_ = 7 /* against shrinking, growing and further seals */
};

/* A mark is one cell, and more where its name is long. Each is stamped last, from its position. */
#define CCVIZ_MARK_FIRST_STAMP_(position) ((position)*4 + 1)
#define CCVIZ_MARK_MORE_STAMP_(position) ((position)*4 + 2)
#define CCVIZ_MARK_CELLS_FOR_(length) \
    (1 + ((length) + CCVIZ_MARK_MORE_TEXT_ - 1 - CCVIZ_MARK_FIRST_TEXT_) / CCVIZ_MARK_MORE_TEXT_)

union ccviz_mark_cell_ {
    struct {
        unsigned stamp;
        int tid; /* 0 where it is not known */
        __INT64_TYPE__ time_ns;
        unsigned short core;
        char kind;
        unsigned char length;
        char text[CCVIZ_MARK_FIRST_TEXT_];
    } first;
    struct {
        unsigned stamp;
        char text[CCVIZ_MARK_MORE_TEXT_];
    } more;
};

struct ccviz_mark_area_ {
    union {
        struct {
            struct {
                __UINT64_TYPE__ head;       /* cells so far, plus marks so far times 2 to the 32nd */
                __UINT64_TYPE__ head_found; /* when the newest recorder was */
                char apart[112];
            } rings[CCVIZ_MARK_RINGS_];
            int notices_left, is_read;
        } state;
        char whole_pages[1 << 16];
    } top;
    union ccviz_mark_cell_ cells[CCVIZ_MARK_RINGS_][CCVIZ_MARK_CELLS_];
};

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
extern int ccviz_getcpu_(void) __asm__("sched_getcpu");
extern unsigned long ccviz_self_(void) __asm__("pthread_self");
static int ccviz_cpu_clock_(unsigned long thread, int *clock)
    __attribute__((weakref("pthread_getcpuclockid")));

/* One for each program or library. A child of fork goes on with its parent's area. */
struct ccviz_mark_state_ {
    long last_look; /* twice the tenth of a second that it was in, plus the answer */
    long newest_recorder, last_notice, file, exit_waits;
    struct ccviz_mark_area_ *area;
};
extern struct ccviz_mark_state_ ccviz_mark_state_1_;
__attribute__((weak, visibility("hidden"))) struct ccviz_mark_state_ ccviz_mark_state_1_ = {0, 0, 0, 0, 0, 0};
#ifdef __cplusplus
}
#endif

enum {
    CCVIZ_AT_FDCWD_ = -100,
    CCVIZ_O_CLOEXEC_ = 02000000,
    CCVIZ_MFD_CLOEXEC_ = 1,
    CCVIZ_MFD_ALLOW_SEALING_ = 2,
    CCVIZ_F_ADD_SEALS_ = 1033,
    CCVIZ_F_GET_SEALS_ = 1034,
    CCVIZ_SEEK_END_ = 2,
    CCVIZ_LOCK_SH_ = 1,
    CCVIZ_RLIMIT_FSIZE_ = 1,
    CCVIZ_MADV_REMOVE_ = 9,
    CCVIZ_MADV_DONTDUMP_ = 16,
    CCVIZ_MADV_POPULATE_WRITE_ = 23,
    CCVIZ_CLOCK_MONOTONIC_ = 1,
    CCVIZ_CLOCK_MONOTONIC_COARSE_ = 6,
    CCVIZ_MOST_MARKS_AS_NOTICES_ = 256,
    CCVIZ_NOTICES_THAT_WAKE_ = 16, /* the kernel wakes the recorder after 4 KiB of them */
    CCVIZ_MOST_EXIT_WAITS_ = 2000, /* of a millisecond */
    CCVIZ_CELLS_MAPPED_AT_ONCE_ = 1 << 13
};

#define CCVIZ_LOAD_(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define CCVIZ_STORE_(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)

static __inline__ void ccviz_send_notice_(char kind, const char *name)
{
    char text[sizeof CCVIZ_MARK_PREFIX_ + CCVIZ_MARK_MAX_BYTES + 1] = CCVIZ_MARK_PREFIX_;
    unsigned i;
    long file, address;
    text[sizeof CCVIZ_MARK_PREFIX_ - 1] = kind;
    for (i = 0; name && i < CCVIZ_MARK_MAX_BYTES && name[i]; i++)
        text[sizeof CCVIZ_MARK_PREFIX_ + i] = name[i];
    file = ccviz_syscall_(SYS_memfd_create, text, CCVIZ_MFD_CLOEXEC_);
    if (file < 0)
        return;
    address = ccviz_syscall_(SYS_mmap, 0L, 1L, 0L + (PROT_READ | PROT_EXEC), 0L + MAP_PRIVATE, file, 0L);
    if (address != -1)
        ccviz_syscall_(SYS_munmap, address, 1L);
    ccviz_syscall_(SYS_close, file);
}

static __inline__ void ccviz_tell_of_area_(char kind)
{
    char text[CCVIZ_MARK_MAX_BYTES + 1] = "";
    long numbers = CCVIZ_LOAD_(ccviz_mark_state_1_.file) << 32 | ccviz_syscall_(SYS_getpid);
    int i;
    __builtin_memset(text, ' ', CCVIZ_MARK_MAX_BYTES);
    for (i = 0; i < 16; i++)
        text[i] = "0123456789abcdef"[numbers >> (60 - 4 * i) & 15];
    for (i = 0; i < CCVIZ_NOTICES_THAT_WAKE_; i++)
        ccviz_send_notice_(kind, text);
}

/* The area of an earlier recording, unless the program has closed its file; else a new one, or NULL. */
static __inline__ struct ccviz_mark_area_ *ccviz_make_area_(void)
{
    struct ccviz_mark_area_ *area = CCVIZ_LOAD_(ccviz_mark_state_1_.area);
    long file = CCVIZ_LOAD_(ccviz_mark_state_1_.file), size = sizeof *area, address = -1;
    unsigned long largest_file[2] = {0, 0};
    if (area && ccviz_syscall_(SYS_fcntl, file, CCVIZ_F_GET_SEALS_) >= CCVIZ_MARK_SEALS_ &&
        ccviz_syscall_(SYS_lseek, file, 0L, CCVIZ_SEEK_END_) == size)
        return area;
    ccviz_syscall_(SYS_prlimit64, 0, CCVIZ_RLIMIT_FSIZE_, 0L, largest_file);
    if (largest_file[0] < sizeof *area) /* the kernel would end the program */
        return 0;
    file = ccviz_syscall_(SYS_memfd_create, CCVIZ_MARK_AREA_NAME_,
                          CCVIZ_MFD_CLOEXEC_ | CCVIZ_MFD_ALLOW_SEALING_);
    if (file < 0)
        return 0;
    if (ccviz_syscall_(SYS_ftruncate, file, size) == 0 &&
        ccviz_syscall_(SYS_fcntl, file, CCVIZ_F_ADD_SEALS_, CCVIZ_MARK_SEALS_) == 0 &&
        ccviz_syscall_(SYS_flock, file, CCVIZ_LOCK_SH_) ==
            0) /* it tells the recorder that the area is in use */
        address =
            ccviz_syscall_(SYS_mmap, 0L, size, 0L + (PROT_READ | PROT_WRITE), 0L + MAP_SHARED, file, 0L);
    if (address == -1) {
        ccviz_syscall_(SYS_close, file);
        return 0;
    }
    ccviz_syscall_(SYS_madvise, address, size, CCVIZ_MADV_DONTDUMP_);
    CCVIZ_STORE_(ccviz_mark_state_1_.file, file);
    __builtin_memcpy(&area, &address, sizeof address);
    return area;
}

static __inline__ void ccviz_greet_recorder_(void)
{
    struct ccviz_mark_area_ *area = ccviz_make_area_();
    int i;
    if (area) {
        for (i = 0; i < CCVIZ_MARK_RINGS_; i++)
            CCVIZ_STORE_(area->top.state.rings[i].head_found, CCVIZ_LOAD_(area->top.state.rings[i].head));
        CCVIZ_STORE_(area->top.state.is_read, 0);
        CCVIZ_STORE_(area->top.state.notices_left, CCVIZ_MOST_MARKS_AS_NOTICES_);
    }
    __atomic_store_n(&ccviz_mark_state_1_.area, area, __ATOMIC_RELEASE);
    if (area)
        ccviz_tell_of_area_(CCVIZ_MARK_AREA_READY_);
}

/* A byte that a recorder has locked, among these (a count of 0 has no end); or 0. */
static __inline__ long ccviz_locked_byte_(long first, long count)
{
    const char *const paths[] = CCVIZ_MARK_LOCKED_FILES_;
    long found = 0;
    unsigned i;
    for (i = 0; i < sizeof paths / sizeof paths[0] && !found; i++) {
        long file = ccviz_syscall_(SYS_openat, CCVIZ_AT_FDCWD_, paths[i], O_RDONLY | CCVIZ_O_CLOEXEC_);
        struct flock lock;
        if (file < 0)
            continue;
        __builtin_memset(&lock, 0, sizeof lock);
        lock.l_type = F_WRLCK;
        lock.l_start = first;
        lock.l_len = count;
        if (ccviz_syscall_(SYS_fcntl, file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
            found = lock.l_start;
        ccviz_syscall_(SYS_close, file);
    }
    return found;
}

static __inline__ int ccviz_look_for_recorder_(long tenth)
{
    struct ccviz_mark_state_ *state = &ccviz_mark_state_1_;
    struct ccviz_mark_area_ *area = __atomic_load_n(&state->area, __ATOMIC_ACQUIRE);
    int saved_errno = errno, found = ccviz_locked_byte_(CCVIZ_MARK_LOCKED_BYTE_, 1) != 0;
    long known = CCVIZ_LOAD_(state->newest_recorder);
    long newer = found ? ccviz_locked_byte_(1 + (known ? known : CCVIZ_MARK_LOCKED_BYTE_), 0) : 0;
    int had_found = __atomic_exchange_n(&state->last_look, tenth * 2 + found, __ATOMIC_RELAXED) & 1;
    if (newer && __atomic_compare_exchange_n(&state->newest_recorder, &known, newer, 0, __ATOMIC_RELAXED,
                                             __ATOMIC_RELAXED)) {
        CCVIZ_STORE_(state->last_notice, tenth);
        ccviz_greet_recorder_();
    } else if (area && !found && had_found) {
        ccviz_syscall_(SYS_madvise, area->cells, sizeof area->cells, CCVIZ_MADV_REMOVE_);
    } else if (area && found && !CCVIZ_LOAD_(area->top.state.is_read) &&
               CCVIZ_LOAD_(area->top.state.notices_left) <= 0 &&
               tenth >= CCVIZ_LOAD_(state->last_notice) + 10) {
        CCVIZ_STORE_(state->last_notice, tenth); /* the program may have joined a recorded cgroup since */
        ccviz_tell_of_area_(CCVIZ_MARK_AREA_UNREAD_);
    }
    errno = saved_errno;
    return found;
}

/* Whether a recorder runs on this machine: for skipping the work of making up a name. */
static __inline__ int ccviz_marks_wanted(void)
{
    long now[2] = {0, 0}, tenth, look = CCVIZ_LOAD_(ccviz_mark_state_1_.last_look);
    ccviz_clock_gettime_(CCVIZ_CLOCK_MONOTONIC_COARSE_, now);
    tenth = 1 + now[0] * 10 + now[1] / 100000000;
    return look >> 1 == tenth ? (look & 1) != 0 : ccviz_look_for_recorder_(tenth);
}

/* The C library knows it without asking the kernel, and a thread's CPU clock is named after it. */
static __inline__ int ccviz_own_tid_(void)
{
    int clock = -1;
    if (ccviz_cpu_clock_)
        ccviz_cpu_clock_(ccviz_self_(), &clock);
    return ~(clock >> 3);
}

/* Takes cells in a ring. Its first lap maps them in a few steps, as a fault for each page could take a lock.
 */
static __inline__ unsigned ccviz_take_cells_(struct ccviz_mark_area_ *area, unsigned ring, unsigned count)
{
    unsigned long before =
        __atomic_fetch_add(&area->top.state.rings[ring].head, count + (1UL << 32), __ATOMIC_ACQUIRE);
    unsigned position = before & 0xffffffff, last = position + count - 1;
    unsigned used = (before - CCVIZ_LOAD_(area->top.state.rings[ring].head_found)) & 0xffffffff;
    if (used < CCVIZ_MARK_CELLS_ && last % CCVIZ_CELLS_MAPPED_AT_ONCE_ < count && position)
        ccviz_syscall_(SYS_madvise,
                       &area->cells[ring][(last - last % CCVIZ_CELLS_MAPPED_AT_ONCE_) % CCVIZ_MARK_CELLS_],
                       CCVIZ_CELLS_MAPPED_AT_ONCE_ * sizeof area->cells[0][0], CCVIZ_MADV_POPULATE_WRITE_);
    return position;
}

static __inline__ void ccviz_write_mark_(struct ccviz_mark_area_ *area, char kind, const char *name)
{
    union ccviz_mark_cell_ *cells, *first;
    unsigned length = 0, count, position, i, done;
    long now[2] = {0, 0};
    int core = ccviz_getcpu_(), was_on;
    do { /* the core and the time together name the thread, where its id cannot */
        was_on = core;
        ccviz_clock_gettime_(CCVIZ_CLOCK_MONOTONIC_, now);
        core = ccviz_getcpu_();
    } while (core != was_on);
    __asm__("" : "+r"(name)); /* or gcc warns of the long names that a short literal cannot be */
    while (name && length < CCVIZ_MARK_MAX_BYTES && name[length])
        length++;
    count = CCVIZ_MARK_CELLS_FOR_(length);
    position = ccviz_take_cells_(area, core & (CCVIZ_MARK_RINGS_ - 1), count);
    cells = area->cells[core & (CCVIZ_MARK_RINGS_ - 1)];
    first = &cells[position % CCVIZ_MARK_CELLS_];
    first->first.tid = ccviz_own_tid_();
    first->first.time_ns = now[0] * 1000000000 + now[1];
    first->first.core = core & 0xffff;
    first->first.kind = kind;
    first->first.length = length & 0xff;
    for (done = 0; done < length && done < CCVIZ_MARK_FIRST_TEXT_; done++)
        first->first.text[done] = name[done];
    for (i = 1; i < count; i++, done += CCVIZ_MARK_MORE_TEXT_) {
        union ccviz_mark_cell_ *cell = &cells[(position + i) % CCVIZ_MARK_CELLS_];
        __builtin_memcpy(cell->more.text, name + done,
                         i + 1 < count ? sizeof cell->more.text : length - done);
        CCVIZ_STORE_(cell->more.stamp, CCVIZ_MARK_MORE_STAMP_(position + i));
    }
    __atomic_store_n(&first->first.stamp, CCVIZ_MARK_FIRST_STAMP_(position), __ATOMIC_RELEASE);
}

static __attribute__((noinline, unused)) void ccviz_send_mark_(char kind, const char *name)
{
    struct ccviz_mark_area_ *area = __atomic_load_n(&ccviz_mark_state_1_.area, __ATOMIC_ACQUIRE);
    int saved_errno = errno, notices_left = 0;
    if (area && !CCVIZ_LOAD_(area->top.state.is_read) && CCVIZ_LOAD_(area->top.state.notices_left) > 0)
        notices_left = __atomic_fetch_sub(&area->top.state.notices_left, 1, __ATOMIC_RELAXED);
    if (area && notices_left <= 0)
        ccviz_write_mark_(area, kind, name);
    else
        ccviz_send_notice_(kind, name);
    if (notices_left == 1)
        ccviz_tell_of_area_(CCVIZ_MARK_AREA_UNREAD_);
    errno = saved_errno;
}

/* The rings go with the program, so one that a recorder launched lets it open them first. */
static __attribute__((destructor)) void ccviz_await_recorder_(void)
{
    struct ccviz_mark_state_ *state = &ccviz_mark_state_1_;
    struct ccviz_mark_area_ *area = __atomic_load_n(&state->area, __ATOMIC_ACQUIRE);
    const long pause[2] = {0, 1000000};
    int saved_errno = errno;
    while (area && !CCVIZ_LOAD_(area->top.state.is_read) && CCVIZ_LOAD_(area->top.state.notices_left) <= 0 &&
           state->exit_waits++ < CCVIZ_MOST_EXIT_WAITS_ &&
           ccviz_locked_byte_(1 + ccviz_syscall_(SYS_getpgid, 0), 1))
        ccviz_syscall_(SYS_clock_nanosleep, CCVIZ_CLOCK_MONOTONIC_, 0, pause, 0L);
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
