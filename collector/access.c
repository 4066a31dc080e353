// What this machine lets the caller record.
#include "collector/access.h"

#include "base/file.h"
#include "collector/ftrace/instance.h"
#include "collector/kernel_files.h"
#include "collector/perf_ring.h"
#include "collector/samples/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_PID_NAMESPACE 0xeffffffc // the kernel gives it this inode for ever

struct ccviz_error *access_check_ftrace(void)
{
    AUTO_FREE char *instances = instances_folder();
    if (instances && faccessat(AT_FDCWD, instances, W_OK | X_OK, AT_EACCESS) == 0)
        return NULL;
    int cause = errno;
    AUTO_FREE char *file_systems = file_text("/proc/filesystems");
    if (file_systems && !strstr(file_systems, "\ttracefs"))
        return error_new("this kernel has no ftrace; use one built with CONFIG_FTRACE");
    if (geteuid() != 0)
        return error_new("ftrace needs root: use sudo");
    if (!instances)
        return error_new("tracefs cannot be mounted; a container must be --privileged for that");
    return error_new("%s cannot be written (%s); a container must be --privileged for that", instances,
                     strerror(cause));
}

struct ccviz_error *access_check_switch_records(void)
{
    struct perf_event_attr attributes = perf_idle_attributes();
    attributes.context_switch = true;
    AUTO_CLOSE int event = perf_open(attributes, 0, -1, 0);
    if (event >= 0)
        return NULL;
    int cause = errno;
    AUTO_FREE char *paranoid = file_text("/proc/sys/kernel/perf_event_paranoid");
    if (!paranoid)
        return error_new("this kernel has no perf events; use one built with CONFIG_PERF_EVENTS");
    if (cause == EACCES && strtol(paranoid, NULL, 10) > 2)
        return error_new("perf events are barred, as kernel.perf_event_paranoid is %s: allow them with "
                         "`sudo sysctl kernel.perf_event_paranoid=2`, or %s",
                         paranoid, geteuid() ? "use sudo" : "give the container --cap-add SYS_ADMIN");
    return error_new("perf events cannot be opened (%s); a container needs --cap-add PERFMON for them",
                     strerror(cause));
}

struct ccviz_error *access_check_namespaces(void)
{
    char self[16] = "";
    if (readlink("/proc/self", self, sizeof self - 1) < 0 || strtol(self, NULL, 10) != getpid())
        return error_new("/proc is missing, or is another pid namespace's; mount this one's with "
                         "`mount -t proc proc /proc`");
    if (monotonic_offset_ns(getpid()))
        return error_new("this time namespace's clock is not the kernel's; record from outside it");
    return NULL;
}

bool access_in_pid_namespace(void)
{
    struct stat namespace;
    return stat("/proc/self/ns/pid", &namespace) == 0 && namespace.st_ino != FIRST_PID_NAMESPACE;
}

struct leftovers access_remove_leftovers(void)
{
    AUTO_ERROR struct ccviz_error *refusal = access_check_ftrace();
    if (refusal)
        return (struct leftovers){0};
    return (struct leftovers){instances_remove_stale(), sampler_remove_stale_probes()};
}
