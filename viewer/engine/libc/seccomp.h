// The engine has no tables of system calls. A report's log brings the names that it needs.
#pragma once

#define SCMP_ARCH_ARM 0
#define SCMP_ARCH_X86 0
#define seccomp_arch_resolve_name(name) 0
#define seccomp_syscall_resolve_num_arch(token, number) NULL
