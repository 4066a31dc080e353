// Names system calls.
#include "analyzer/events/system_calls.h"

#include "base/text.h"

const char *system_call_name(const struct model *model, const struct kernel_event *entry, struct buffer *room)
{
    (void)model;
    if (starts_with(entry->type->name, "sys_enter_"))
        return entry->type->name + strlen("sys_enter_");
    buffer_printf(room, "syscall %d", (int)field_integer(entry, event_type_field(entry->type, "id"), -1));
    return buffer_string(room);
}
