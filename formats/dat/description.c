// What a trace.dat says about its pages.
#include "formats/dat/description.h"

#include "formats/ftrace/tracing_data.h"

void dat_description_add_format(struct dat_description *description, const char *system, const char *text)
{
    array_push(&description->formats, {string_copy(system), string_copy(text)});
}

size_t dat_description_commit_size(const struct dat_description *description)
{
    const char *commit = strstr(description->header_page, "commit;");
    const char *size = commit ? strstr(commit, "size:") : NULL;
    return size && size[strlen("size:")] == '4' ? 4 : 8;
}

static void add_name(struct buffer *out, const char *name)
{
    buffer_add(out, name, strlen(name) + 1);
}

static void add_sized(struct buffer *out, const char *text)
{
    buffer_u64(out, strlen(text));
    buffer_text(out, text);
}

void dat_description_write_headers(const struct dat_description *description, struct buffer *out)
{
    add_name(out, "header_page");
    add_sized(out, description->header_page);
    add_name(out, "header_event");
    add_sized(out, description->header_event);
}

// A system may be listed many times, so each format is listed as a system of one.
void dat_description_write_formats(const struct dat_description *description, struct buffer *out)
{
    buffer_u32(out, description->formats.count);
    array_each (format, &description->formats) {
        add_name(out, format->system);
        buffer_u32(out, 1);
        add_sized(out, format->text);
    }
}

void dat_description_pack(const struct dat_description *description, struct buffer *out)
{
    buffer_u32(out, description->page_size);
    add_name(out, description->header_page);
    add_name(out, description->header_event);
    array_each (format, &description->formats) {
        add_name(out, format->system);
        add_name(out, format->text);
    }
    array_each (name, &description->buffer_names) {
        add_name(out, ""); // no system
        add_name(out, *name);
    }
}

bool dat_description_unpack(struct dat_description *description, const struct buffer *packed)
{
    dat_description_free(description);
    struct cursor in = cursor_over(buffer_string(packed), packed->size, false);
    description->page_size = cursor_u32(&in);
    description->header_page = string_copy(cursor_string(&in));
    description->header_event = string_copy(cursor_string(&in));
    while (cursor_left(&in) && !in.overran) {
        const char *system = cursor_string(&in);
        if (*system)
            dat_description_add_format(description, system, cursor_string(&in));
        else
            array_push(&description->buffer_names, string_copy(cursor_string(&in)));
    }
    AUTO_ERROR struct ccviz_error *error = tracing_data_check_page_size(description->page_size);
    return !in.overran && !error;
}

void dat_description_free(struct dat_description *description)
{
    free(description->header_page);
    free(description->header_event);
    array_each (format, &description->formats) {
        free(format->system);
        free(format->text);
    }
    array_free(&description->formats);
    array_each (name, &description->buffer_names)
        free(*name);
    array_free(&description->buffer_names);
    free(description->kallsyms);
    free(description->printk_formats);
    *description = (struct dat_description){0};
}
