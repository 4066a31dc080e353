// Describes the commands that it is linked with: manual man|markdown|completion
#include "cli/command.h"
#include "cli/console.h"
#include "packaging/manual/manual.h"

int main(int count, char **words)
{
    const char *form = count == 2 ? words[1] : "";
    AUTO_BUFFER struct buffer text = {0};
    if (strcmp(form, "man") == 0)
        manual_write(&text, &roff_markup);
    else if (strcmp(form, "markdown") == 0)
        manual_write(&text, &markdown_markup);
    else if (strcmp(form, "completion") == 0)
        completion_write(&text);
    AUTO_ERROR struct ccviz_error *error =
        text.size ? console_write(&text) : error_usage("usage: manual man|markdown|completion");
    if (error)
        console_error("%s", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
