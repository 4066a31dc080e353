// Inviting marks, and reading them.
#include "collector/samples/marks.h"

#include "base/text.h"

#include <ccviz/marks.h>
#include <fcntl.h>
#include <unistd.h>

#define PATH_PREFIX "/memfd:" CCVIZ_MARK_PREFIX_
#define PATH_SUFFIX " (deleted)"

enum {
    MOST_NAMES = 1 << 20 // bounds the recorder's memory, should every mark have a name of its own
};

void marks_invite(struct mark_invitation *invitation)
{
    const char *const paths[] = CCVIZ_MARK_LOCKED_FILES_;
    struct flock lock = {.l_type = F_RDLCK, .l_start = CCVIZ_MARK_LOCKED_BYTE_, .l_len = 1};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        int file = open(paths[i], O_RDONLY | O_CLOEXEC);
        if (file >= 0 && fcntl(file, F_OFD_SETLK, &lock) == 0)
            array_push(&invitation->locks, file);
        else
            close_descriptor(&file);
    }
}

void marks_withdraw(struct mark_invitation *invitation)
{
    array_each (file, &invitation->locks)
        close(*file);
    array_free(&invitation->locks);
}

bool marks_decode(const char *path, struct strings *strings, struct event *event)
{
    if (!starts_with(path, PATH_PREFIX) || !ends_with(path, PATH_SUFFIX))
        return false;
    const char *kind = path + strlen(PATH_PREFIX), *name = kind + 1;
    if (*kind != CCVIZ_MARK_MOMENT_ && *kind != CCVIZ_MARK_BEGIN_ && *kind != CCVIZ_MARK_END_)
        return false;
    size_t length = strlen(name) - strlen(PATH_SUFFIX);
    event->kind = EVENT_MARK;
    event->detail = *kind == CCVIZ_MARK_BEGIN_ ? MARK_BEGIN
                    : *kind == CCVIZ_MARK_END_ ? MARK_END
                                               : MARK_MOMENT;
    if (!length && event->detail == MARK_END)
        event->name = NO_STRING;
    else if (strings->texts.count >= MOST_NAMES)
        event->name = strings_intern(strings, "(too many names)");
    else
        event->name = strings_intern_part(strings, name, length);
    return true;
}
