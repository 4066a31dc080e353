// Survives a mapped file that shrinks.
#include "formats/guarded_map.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

// A signal handler has no context but the process. Mappings beyond these go unguarded.
static struct guard {
    _Atomic(const uint8_t *) bytes;
    atomic_size_t size;
    atomic_bool failed;
} guards[64];

static struct sigaction earlier_action;
static size_t page_size;

static bool replace_with_zeros(struct guard *guard, const void *address)
{
    const uint8_t *bytes = guard->bytes;
    size_t size = guard->size, offset = ((uintptr_t)address - (uintptr_t)bytes) / page_size * page_size;
    if (!bytes || offset >= size)
        return false;
    guard->failed = true;
    return mmap((void *)(bytes + offset), size - offset, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                -1, 0) != MAP_FAILED;
}

static void on_bus_error(int signal, siginfo_t *info, void *context)
{
    (void)context;
    bool is_fault = info->si_code > 0;
    for (size_t i = 0; is_fault && i < COUNT_OF(guards); i++)
        if (replace_with_zeros(&guards[i], info->si_addr))
            return;
    sigaction(signal, &earlier_action, NULL);
    if (!is_fault) // a fault comes again by itself
        raise(signal);
}

static void install_handler(void)
{
    page_size = sysconf(_SC_PAGESIZE);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              &earlier_action);
}

static struct guard *guard_of(const uint8_t *bytes)
{
    for (size_t i = 0; i < COUNT_OF(guards); i++)
        if (guards[i].bytes == bytes)
            return &guards[i];
    return NULL;
}

const uint8_t *guarded_map(int descriptor, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    pthread_once(&once, install_handler);
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        if (atomic_compare_exchange_strong(&guards[i].bytes, &(const uint8_t *){NULL}, bytes)) {
            guards[i].failed = false;
            guards[i].size = size;
            break;
        }
    }
    return bytes;
}

bool guarded_map_failed(const uint8_t *bytes)
{
    const struct guard *guard = guard_of(bytes);
    return guard && guard->failed;
}

void guarded_unmap(const uint8_t *bytes, size_t size)
{
    struct guard *guard = guard_of(bytes);
    if (guard) {
        guard->size = 0;
        guard->bytes = NULL;
    }
    munmap((void *)bytes, size);
}
