// The library's options: a view's flags, which own their words.
#include "api/objects.h"

struct ccviz_options *ccviz_options_new(void)
{
    return allocate(1, sizeof(struct ccviz_options));
}

void ccviz_options_free(struct ccviz_options *options)
{
    if (!options)
        return;
    arguments_free(&options->arguments);
    strings_free(&options->words);
    free(options);
}

static const char *keep(struct ccviz_options *options, const char *word)
{
    return strings_text(&options->words, strings_intern(&options->words, word));
}

void ccviz_options_add(struct ccviz_options *options, const char *name, const char *value)
{
    array_push(&options->arguments.flags, {keep(options, name), keep(options, value ?: "")});
}

void ccviz_options_set_after(struct ccviz_options *options, struct ccviz_trace *after)
{
    options->after = after;
}
