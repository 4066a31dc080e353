// Puts the page's styles and modules inside it. The modules become data: addresses, named by an import map.
#include "viewer/report/report_page.h"

#include "base/text.h"
#include "viewer/server/json.h"
#include "viewer/server/page_files.h"

static void add_data_address(struct buffer *html, const char *type, const char *text)
{
    buffer_printf(html, "\"data:%s;base64,", type);
    add_base64(html, text, strlen(text));
    buffer_text(html, "\"");
}

// A data: address has no folder for "../core/dom.js" to count from, so each import gets the path from the
// top.
static char *with_whole_paths(const struct page_file *module)
{
    static const char opening[] = " from \"";
    int folder_length = basename(module->path) - module->path;
    struct buffer text = {0};
    const char *rest = module->text;
    for (const char *at; (at = strstr(rest, opening));) {
        at += strlen(opening);
        buffer_add(&text, rest, at - rest);
        if (starts_with(at, "./"))
            buffer_add(&text, module->path, folder_length);
        rest = at + (starts_with(at, "./") ? 2 : starts_with(at, "../") ? 3 : 0);
    }
    buffer_text(&text, rest);
    return buffer_steal(&text);
}

static void add_import_map(struct buffer *html)
{
    const char *separator = "";
    buffer_text(html, "<script type=\"importmap\">{\"imports\": {");
    for (const struct page_file *file = page_files; file->path; file++) {
        if (!ends_with(file->path, ".js"))
            continue;
        AUTO_FREE char *module = with_whole_paths(file);
        buffer_printf(html, "%s\n\"%s\": ", separator, file->path);
        add_data_address(html, "text/javascript", module);
        separator = ",";
    }
    buffer_text(html, "}}</script>\n");
}

void report_page_write(struct buffer *html, const char *parts)
{
    buffer_text(
        html,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; style-src 'unsafe-inline'; base-uri 'none'; "
        "form-action 'none'; require-trusted-types-for 'script'\">\n"
        "<title>ccviz report</title>\n<link rel=\"icon\" href=");
    add_data_address(html, "image/svg+xml", page_file_find("icon.svg")->text);
    buffer_text(html, ">\n<style>\n");
    for (const struct page_file *file = page_files; file->path; file++)
        if (ends_with(file->path, ".css"))
            buffer_text(html, file->text);
    buffer_text(html, "</style>\n");
    add_import_map(html);
    buffer_text(html, "<script type=\"text/plain\" id=\"parts\">");
    buffer_text(html, parts);
    buffer_text(
        html,
        "</script>\n<script type=\"module\">import \"main.js\";</script>\n"
        "<p class=\"notice\">Loading… <noscript>This report needs JavaScript.</noscript></p>\n</html>\n");
}
