// Writes and reads the file of prices.
#include "collector/calibration/saved.h"

#include "base/file.h"
#include "base/output.h"
#include "collector/launch.h"

#include <glib.h>
#include <unistd.h>

// The name tells machines apart that share a home folder.
char *saved_prices_path(void)
{
    AUTO_ACCOUNT struct account caller = {0};
    AUTO_ERROR struct ccviz_error *unknown = getenv("XDG_CONFIG_HOME") ? NULL : account_find(&caller, NULL);
    AUTO_FREE char *folder =
        caller.home ? string_format("%s/.config", caller.home) : string_copy(g_get_user_config_dir());
    return string_format("%s/ccviz/prices-%s", folder, g_get_host_name());
}

struct ccviz_error *saved_prices_write(const struct prices *prices)
{
    if (geteuid() == 0 && getenv("SUDO_USER") && !getenv("XDG_CONFIG_HOME"))
        return error_new("the prices are not saved under sudo, which would leave root's files in your home; "
                         "run it without");
    AUTO_FREE char *path = saved_prices_path(), *line = prices_format(prices);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "%s\n", line);
    return output_save(path, &text);
}

struct prices saved_prices_read(void)
{
    AUTO_FREE char *path = saved_prices_path();
    AUTO_FREE char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_text("%s", path) : NULL;
    return prices_parse(text ?: "");
}
