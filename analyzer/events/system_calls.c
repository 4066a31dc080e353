// Names system calls. Their numbers differ by architecture, and libseccomp has each one's table.
#include "analyzer/events/system_calls.h"

#include "base/text.h"
#include "events/log/log.h"

#include <seccomp.h>

// From the name that uname gives; 0 where it is not known.
static uint32_t architecture_token(const char *machine)
{
    if (starts_with(machine, "armv"))
        return SCMP_ARCH_ARM;
    if (*machine == 'i' && ends_with(machine, "86"))
        return SCMP_ARCH_X86;
    return seccomp_arch_resolve_name(strcmp(machine, "arm64") ? machine : "aarch64");
}

char *system_call_numbered(const struct event_log *log, int number)
{
    if (number >= 0 && (size_t)number < log->system_calls.count && log->system_calls.items[number])
        return string_copy(log->system_calls.items[number]);
    uint32_t token = architecture_token(log->architecture);
    return token && number >= 0 ? seccomp_syscall_resolve_num_arch(token, number) : NULL;
}

const char *system_call_name(const struct model *model, const struct kernel_event *entry, struct buffer *room)
{
    if (starts_with(entry->type->name, "sys_enter_"))
        return entry->type->name + strlen("sys_enter_");
    int number = (int)field_integer(entry, event_type_field(entry->type, "id"), -1);
    AUTO_FREE char *name = system_call_numbered(facts_log(&model->facts), number);
    if (name)
        buffer_text(room, name);
    else
        buffer_printf(room, "syscall %d", number);
    return buffer_string(room);
}
