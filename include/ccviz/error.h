// Errors are values: a call that can fail returns NULL, or an error that the caller frees.
#ifndef CCVIZ_ERROR_H
#define CCVIZ_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

struct ccviz_error;

// A sentence for the user: the file, the cause and the remedy. It may quote bytes from a trace.
const char *ccviz_error_message(const struct ccviz_error *error);
void ccviz_error_free(struct ccviz_error *error);

// Running out of memory is the one failure that no call returns. The library calls this handler, which must
// not return; without one it aborts.
void ccviz_on_out_of_memory(void (*handler)(void));

#ifdef __cplusplus
}
#endif
#endif
