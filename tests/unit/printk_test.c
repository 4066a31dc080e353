// trace_printk's packed arguments, laid out on paper as the kernel's vbin_printf does.
#include "formats/log/printk.h"
#include "tests/unit/test.h"

TEST(a_message_is_made_from_its_format_and_packed_arguments)
{
    static const char listed[] = "0xc0de : \"%s: cpu=%d load=%5lu mask=%#llx 100%%\\n\"\n";
    AUTO(printk_formats_free) struct printk_formats formats = {.long_size = 4};
    printk_formats_read(&formats, cursor_over(listed, strlen(listed), false));
    AUTO_BUFFER struct buffer packed = {0}, whole = {0}, cut = {0};
    buffer_add(&packed, "idle\0??", 8); // a number starts at a multiple of 4
    buffer_u32(&packed, -1);
    buffer_u32(&packed, 42);
    buffer_u64(&packed, UINT64_C(0x100000001));
    struct cursor arguments = cursor_over(packed.bytes, packed.size, false);
    printk_message(&formats, 0xc0de, &arguments, &whole);
    EXPECT_TEXT(whole.bytes, "idle: cpu=-1 load=   42 mask=0x100000001 100%\n");
    arguments = cursor_over(packed.bytes, 10, false);
    printk_message(&formats, 0xc0de, &arguments, &cut);
    EXPECT_TEXT(cut.bytes, "idle: cpu=(cut short)");
}
