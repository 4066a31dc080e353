// What KernelShark does to open a trace.dat: loads its entries. Prints their number.
// usage: load_entries FILE
#include <libkshark.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    struct kshark_context *context = NULL;
    struct kshark_entry **entries = NULL;
    int stream = count == 2 && kshark_instance(&context) ? kshark_open(context, words[1]) : -1;
    ssize_t loaded = stream < 0 ? -1 : kshark_load_entries(context, stream, &entries);
    if (loaded < 0) {
        fputs("usage: load_entries FILE, which must be a trace.dat\n", stderr);
        return EXIT_FAILURE;
    }
    printf("%zd\n", loaded);
    return EXIT_SUCCESS;
}
