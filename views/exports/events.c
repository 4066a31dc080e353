// Prints millions of events: what repeats is escaped once, and plain text is copied as it is.
#include "views/exports/events.h"

#include "base/text.h"
#include "base/units.h"
#include "events/log/field_text.h"
#include "render/terminal/print.h"

#include <ctype.h>

enum {
    TIME_COLUMNS = 14,
    CORE_COLUMNS = 5,
    TID_COLUMNS = 8,
    THREAD_COLUMNS = 15,
    WIDEST_EVENT_COLUMNS = 24,
    PIECE_PADDING = 32, // a piece is copied in whole steps of this, which is quicker than its exact size
    HEAD_BYTES = 128,   // of a line's numbers and the keys between them
};

// Text that is ready to print.
struct piece {
    char *bytes;
    size_t size;
};

struct type_pieces {
    struct piece name;
    struct piece *keys; // by field, each with the separator before it
};

struct event_printer {
    const struct listing *listing;
    enum listing_format format;
    struct type_pieces *types;
    struct piece *threads; // the last stands for an unknown one
    size_t event_columns;
    struct buffer scratch;
    bool started;
};

static void add_json_text(struct buffer *out, const char *text)
{
    print_json_value(out, json_of_cell(&(struct column){.type = COLUMN_TEXT}, cell_text(text)));
    out->bytes[--out->size] = '\0'; // its newline
}

static void add_name(struct buffer *out, const char *name, enum listing_format format, size_t columns)
{
    if (format == LISTING_JSON) {
        add_json_text(out, name);
    } else if (format == LISTING_CSV) {
        print_csv_text(out, name ?: "");
    } else {
        AUTO_FREE char *printable = text_printable(name ?: "");
        buffer_text(out, printable);
        buffer_fill(out, ' ', columns - MIN(columns, text_columns(printable)));
    }
}

static struct piece finish_piece(struct buffer *text)
{
    size_t size = text->size;
    buffer_fill(text, '\0', PIECE_PADDING);
    return (struct piece){buffer_steal(text), size};
}

static struct piece key_piece(const struct event_field *field, bool is_json)
{
    struct buffer text = {0};
    buffer_text(&text, is_json ? "," : " ");
    add_name(&text, field->name, is_json ? LISTING_JSON : LISTING_TEXT, 0);
    buffer_text(&text, is_json ? ":" : "=");
    return finish_piece(&text);
}

static const struct type_pieces *pieces_of_type(struct event_printer *printer, const struct event_type *type)
{
    static const char *const after[] = {
        [LISTING_TEXT] = " ", [LISTING_CSV] = ",", [LISTING_JSON] = ",\"fields\":"};
    struct type_pieces *pieces = &printer->types[type->index];
    if (!pieces->keys) {
        struct buffer text = {0};
        add_name(&text, type->name, printer->format, printer->event_columns);
        buffer_text(&text, after[printer->format]);
        pieces->name = finish_piece(&text);
        pieces->keys = allocate(type->fields.count, sizeof *pieces->keys);
        for (size_t i = 0; i < type->fields.count; i++)
            pieces->keys[i] = key_piece(&type->fields.items[i], printer->format == LISTING_JSON);
    }
    return pieces;
}

static struct piece piece_of_thread(struct event_printer *printer, uint32_t thread)
{
    static const char *const after[] = {
        [LISTING_TEXT] = "  ", [LISTING_CSV] = ",", [LISTING_JSON] = ",\"name\":"};
    const struct model *model = printer->listing->model;
    struct piece *piece = &printer->threads[MIN(thread, model->threads.count)];
    if (!piece->bytes) {
        struct buffer text = {0};
        add_name(&text, thread == NO_THREAD ? NULL : thread_name(model, thread), printer->format,
                 THREAD_COLUMNS);
        buffer_text(&text, after[printer->format]);
        *piece = finish_piece(&text);
    }
    return *piece;
}

struct event_printer *event_printer_new(const struct listing *listing, enum listing_format format)
{
    struct event_printer *printer = allocate(1, sizeof *printer);
    *printer = (struct event_printer){
        listing, format, allocate(listing->log->types.count, sizeof *printer->types),
        allocate(listing->model->threads.count + 1, sizeof *printer->threads), strlen("Event")};
    array_each (type, &listing->log->types)
        if (listing->types[(*type)->index])
            printer->event_columns =
                MAX(printer->event_columns, MIN(strlen((*type)->name), WIDEST_EVENT_COLUMNS));
    return printer;
}

void event_printer_free(struct event_printer **freed)
{
    struct event_printer *printer = STEAL(*freed);
    array_each (type, &printer->listing->log->types) {
        struct type_pieces *pieces = &printer->types[(*type)->index];
        for (size_t i = 0; pieces->keys && i < (*type)->fields.count; i++)
            free(pieces->keys[i].bytes);
        free(pieces->keys);
        free(pieces->name.bytes);
    }
    for (size_t thread = 0; thread <= printer->listing->model->threads.count; thread++)
        free(printer->threads[thread].bytes);
    free(printer->types);
    free(printer->threads);
    buffer_free(&printer->scratch);
    free(printer);
}

// As buffer_room, without a call while there is room. The caller ends with `settle`.
static inline char *room(struct buffer *out, size_t size)
{
    return out->capacity - out->size > size + PIECE_PADDING ? out->bytes + out->size
                                                            : buffer_room(out, size + PIECE_PADDING);
}

static inline void settle(struct buffer *out, char *end)
{
    *end = '\0';
    out->size = end - out->bytes;
}

static inline char *put_piece(char *at, struct piece piece)
{
    for (size_t done = 0; done < piece.size; done += PIECE_PADDING)
        memcpy(at + done, piece.bytes + done, PIECE_PADDING);
    return at + piece.size;
}

#define put_literal(at, text) ((char *)mempcpy(at, text, strlen(text)))

// False where the text needs escaping.
static inline bool put_plain_text(char *at, struct field_value value)
{
    for (size_t i = 0; i < value.size; i++) {
        uint8_t byte = value.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            return false;
        at[i] = (char)byte;
    }
    return true;
}

static void add_escaped_text(struct buffer *out, struct field_value value, bool is_json)
{
    AUTO_FREE char *text = string_copy_part((const char *)value.bytes, value.size);
    add_name(out, text, is_json ? LISTING_JSON : LISTING_TEXT, 0);
}

static char *put_array(char *at, const struct kernel_event *event, const struct event_field *field,
                       struct field_value value, bool is_json)
{
    *at++ = '[';
    for (size_t item = 0; item < value.size; item += field->item_size) {
        at = put_field_integer(at, field, field_item(event, field, value.bytes + item), !is_json);
        *at++ = ',';
    }
    at -= value.size > 0;
    *at++ = ']';
    return at;
}

// Each field comes after its separator, the first too. Without `keys`, they are made on the way.
ALWAYS_INLINE void add_fields(struct buffer *out, const struct kernel_event *event, const struct piece *keys,
                              bool is_json)
{
    for (size_t i = 0; i < event->type->fields.count; i++) {
        const struct event_field *field = &event->type->fields.items[i];
        struct field_value value = field_read(event, field);
        if (!value.known)
            continue;
        struct piece key = keys ? keys[i] : key_piece(field, is_json);
        char *at = put_piece(room(out, key.size + (value.size + 1) * (LONGEST_INTEGER + 1)), key);
        if (!keys)
            free(key.bytes);
        if (field->type == FIELD_ARRAY) {
            settle(out, put_array(at, event, field, value, is_json));
        } else if (field->type != FIELD_TEXT) {
            settle(out, put_field_integer(at, field, value.integer, !is_json));
        } else if (!put_plain_text(at + is_json, value)) {
            settle(out, at);
            add_escaped_text(out, value, is_json);
        } else if (is_json) {
            at[0] = at[value.size + 1] = '"';
            settle(out, at + value.size + 2);
        } else {
            settle(out, at + value.size);
        }
    }
}

static void add_object(struct buffer *out, const struct kernel_event *event, const struct piece *keys)
{
    size_t start = out->size;
    add_fields(out, event, keys, true);
    settle(out, out->size > start ? put_literal(room(out, 1), "}") : put_literal(room(out, 2), "{}"));
    out->bytes[start] = '{';
}

void event_fields_json(struct buffer *out, const struct kernel_event *event)
{
    add_object(out, event, NULL);
}

void event_fields_text(struct buffer *out, const struct kernel_event *event)
{
    AUTO_BUFFER struct buffer fields = {0};
    add_fields(&fields, event, NULL, false);
    buffer_text(out, buffer_string(&fields) + (fields.size > 0));
}

// Right-aligned, or wider where it must be. A negative one is not known.
static char *put_column(char *at, int64_t number, size_t columns)
{
    char digits[LONGEST_INTEGER + PIECE_PADDING] = "-";
    size_t size = number < 0 ? 1 : put_decimal(digits, number) - digits;
    memset(at, ' ', PIECE_PADDING);
    return put_piece(at + MAX(columns, size + 1) - size, (struct piece){digits, size});
}

static char *put_text_head(char *at, const struct kernel_event *event, int64_t core, int32_t tid)
{
    at = put_column(at, event->time_ns / NS_PER_S, TIME_COLUMNS - strlen(".123456789"));
    char *point = at;
    at = put_decimal(at, NS_PER_S + event->time_ns % NS_PER_S);
    *point = '.';
    return put_literal(put_column(put_column(at, core, CORE_COLUMNS + 1), tid, TID_COLUMNS), "  ");
}

static char *put_known(char *at, int64_t number, const char *unknown)
{
    return number < 0 ? put_literal(at, unknown) : put_decimal(at, number);
}

static char *put_head(struct event_printer *printer, char *at, const struct kernel_event *event)
{
    int64_t core = event->core == NO_CORE ? -1 : event->core;
    int32_t tid = kernel_event_tid(event);
    if (printer->format == LISTING_TEXT)
        return put_text_head(at, event, core, tid);
    if (printer->format == LISTING_CSV) {
        at = put_literal(put_decimal(at, event->time_ns), ",");
        at = put_literal(put_known(at, core, ""), ",");
        return put_literal(put_known(at, tid, ""), ",");
    }
    at = printer->started ? put_literal(at, ",\n{\"time_ns\":") : put_literal(at, "\n{\"time_ns\":");
    at = put_literal(put_decimal(at, event->time_ns), ",\"core\":");
    at = put_literal(put_known(at, core, "null"), ",\"tid\":");
    return put_literal(put_known(at, tid, "null"), ",\"thread\":");
}

// The text is printable already, and seldom needs quotes.
static void add_csv_fields(struct buffer *out, const char *text)
{
    size_t plain = strcspn(text, ",;\"");
    if (isalpha((unsigned char)*text) && !text[plain] && text[plain - 1] != ' ')
        buffer_add(out, text, plain);
    else
        print_csv_text(out, text);
}

void print_listed_event(struct event_printer *printer, struct buffer *out, const struct kernel_event *event)
{
    const struct type_pieces *type = pieces_of_type(printer, event->type);
    struct piece thread = piece_of_thread(printer, printer->listing->thread);
    char *at = put_head(printer, room(out, HEAD_BYTES + thread.size + type->name.size), event);
    settle(out, put_piece(put_piece(at, thread), type->name));
    printer->started = true;
    if (printer->format == LISTING_JSON) {
        add_object(out, event, type->keys);
    } else if (printer->format == LISTING_TEXT) {
        add_fields(out, event, type->keys, false);
    } else {
        buffer_clear(&printer->scratch);
        add_fields(&printer->scratch, event, type->keys, false);
        add_csv_fields(out, buffer_string(&printer->scratch) + (printer->scratch.size > 0));
    }
    settle(out, put_literal(room(out, 1), printer->format == LISTING_JSON ? "}" : "\n"));
}

void print_listing_start(struct event_printer *printer, struct buffer *out)
{
    if (printer->format == LISTING_TEXT)
        buffer_printf(out, "%*s %*s%*s  %-*s  %-*s  Fields\n", TIME_COLUMNS, "Time (s)", CORE_COLUMNS, "Core",
                      TID_COLUMNS, "TID", THREAD_COLUMNS, "Thread", (int)printer->event_columns, "Event");
    else
        buffer_text(out,
                    printer->format == LISTING_CSV ? "time_ns,core,tid,thread,name,text\n" : "{\"events\":[");
}

void print_listing_end(struct event_printer *printer, struct buffer *out, const struct result *result)
{
    if (printer->format != LISTING_JSON)
        return;
    buffer_text(out, "\n]");
    size_t start = out->size;
    print_json(out, result);
    out->bytes[start] = ','; // its keys join the object that is open
}
