// Inviting marks, and turning them into events.
#include "collector/samples/marks.h"

#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PATH_PREFIX "/memfd:" CCVIZ_MARK_PREFIX_
#define PATH_SUFFIX " (deleted)"

enum {
    MOST_NAMES = 1 << 20 // bounds the recorder's memory, should every mark have a name of its own
};

static bool lock_byte(int file, int64_t byte)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = byte, .l_len = 1}) == 0;
}

void marks_invite(struct marks *marks, bool has_launched)
{
    const char *const paths[] = CCVIZ_MARK_LOCKED_FILES_;
    marks->areas = mark_areas_new();
    marks->invited_ns = monotonic_ns();
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        int file = open(paths[i], O_RDONLY | O_CLOEXEC);
        if (file >= 0 && (!has_launched || lock_byte(file, 1 + getpgrp())) &&
            lock_byte(file, CCVIZ_MARK_LOCKED_BYTE_ + marks->invited_ns) &&
            lock_byte(file, CCVIZ_MARK_LOCKED_BYTE_))
            array_push(&marks->locks, file);
        else
            close_descriptor(&file);
    }
}

static void withdraw(struct marks *marks)
{
    array_each (file, &marks->locks)
        close(*file);
    array_free(&marks->locks);
    mark_areas_free(STEAL(marks->areas));
}

void marks_free(struct marks *marks)
{
    withdraw(marks);
    map_free(&marks->unread_cause);
}

static void emit(const struct marks *marks, struct event event, char kind, const char *name, size_t length,
                 struct event_sink *sink)
{
    struct strings *strings = &sink->facts->strings;
    if (event.time_ns < marks->invited_ns ||
        (event.time_ns >= marks->paused_ns && event.time_ns < marks->resumed_ns))
        return;
    event.kind = EVENT_MARK;
    event.detail = kind == CCVIZ_MARK_BEGIN_ ? MARK_BEGIN : kind == CCVIZ_MARK_END_ ? MARK_END : MARK_MOMENT;
    if (!length && event.detail == MARK_END)
        event.name = NO_STRING;
    else if (strings->texts.count >= MOST_NAMES)
        event.name = strings_intern(strings, "(too many names)");
    else
        event.name = strings_intern_part(strings, name, length);
    sink_emit(sink, &event);
}

// A process whose first thread has ended shows its files only under its other threads.
static void open_area(struct marks *marks, const char *notice, pid_t pid, pid_t tid)
{
    uint64_t numbers = strtoull(notice + 1, NULL, 16);
    int descriptor = numbers >> 32;
    bool keeps_tids = !marks->tids_differ && (pid_t)numbers == pid; // else it has a pid namespace of its own
    if (mark_areas_add(marks->areas, pid, descriptor, keeps_tids) ||
        (errno == ENOENT && tid > 0 && mark_areas_add(marks->areas, tid, descriptor, keeps_tids))) {
        map_put(&marks->unread_cause, pid, 0);
    } else if (*notice == CCVIZ_MARK_AREA_UNREAD_ && map_get(&marks->unread_cause, pid) == MAP_ABSENT) {
        map_put(&marks->unread_cause, pid, errno);
    }
}

bool marks_take_notice(struct marks *marks, const char *path, pid_t pid, struct event event,
                       struct event_sink *sink)
{
    if (!starts_with(path, PATH_PREFIX) || !ends_with(path, PATH_SUFFIX))
        return false;
    const char *notice = path + strlen(PATH_PREFIX);
    if (*notice == CCVIZ_MARK_MOMENT_ || *notice == CCVIZ_MARK_BEGIN_ || *notice == CCVIZ_MARK_END_)
        emit(marks, event, *notice, notice + 1, strlen(notice + 1) - strlen(PATH_SUFFIX), sink);
    else if (marks->areas && (*notice == CCVIZ_MARK_AREA_READY_ || *notice == CCVIZ_MARK_AREA_UNREAD_))
        open_area(marks, notice, pid, event.tid);
    return true;
}

void marks_drain(struct marks *marks, struct event_sink *sink)
{
    AUTO_ARRAY mark_cell_array cells = marks->areas ? mark_areas_take(marks->areas) : (mark_cell_array){0};
    int64_t now_ns = monotonic_ns();
    for (size_t at = 0; at < cells.count;) {
        const union ccviz_mark_cell_ *mark = &cells.items[at++];
        char name[UINT8_MAX + CCVIZ_MARK_MORE_TEXT_];
        memcpy(name, mark->first.text, CCVIZ_MARK_FIRST_TEXT_);
        for (size_t done = CCVIZ_MARK_FIRST_TEXT_; done < mark->first.length; done += CCVIZ_MARK_MORE_TEXT_)
            memcpy(name + done, cells.items[at++].more.text, CCVIZ_MARK_MORE_TEXT_);
        struct event event = {mark->first.time_ns,
                              .core = mark->first.core < MAX_CORES ? mark->first.core : NO_CORE,
                              .tid = mark->first.tid > 0 ? mark->first.tid : TID_RUNNING};
        if (event.time_ns <= now_ns)
            emit(marks, event, mark->first.kind, name, mark->first.length, sink);
    }
}

static void warn_of_unread(const struct marks *marks, struct trace_facts *facts)
{
    size_t count = 0;
    struct map_slot example = {0};
    for (size_t i = 0; i < marks->unread_cause.capacity; i++) {
        const struct map_slot *slot = &marks->unread_cause.slots[i];
        if (slot->used && slot->value && !count++)
            example = *slot;
    }
    if (count)
        facts_warn(facts, "all but the first marks of %zu process%s are missing: process %d %s", count,
                   count == 1 ? "" : "es", (int)example.key,
                   example.value == EACCES || example.value == EPERM
                       ? "may not be read; record as root, and in a container with CAP_SYS_PTRACE"
                       : "ended, or closed its files, before they could be read");
}

void marks_finish(struct marks *marks, struct trace_facts *facts)
{
    uint64_t lost = marks->areas ? mark_areas_lost(marks->areas) : 0;
    withdraw(marks);
    if (lost)
        facts_warn(
            facts,
            "%s marks were lost, so some spans are missing or too long; mark less often, or give ccviz a "
            "core with --recorder-cores",
            format_count(lost).text);
    warn_of_unread(marks, facts);
}
