// Names, symbol tables and address spaces, on cases worked out on paper.
#include "symbols/address_space.h"
#include "symbols/demangle.h"
#include "symbols/symbol_table.h"
#include "tests/unit/own_stack.h"
#include "tests/unit/test.h"

#include <linux/perf_event.h>

TEST(symbols_become_the_names_that_were_written)
{
    static const char *const cases[][2] = {
        {"main", "main"},
        {"parse.isra.0.cold", "parse"},
        {"parse.cold", "parse"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"_Znwm@plt", "operator new@plt"},
        {"_ZN4shop4CartIiE5totalEv.part.0", "shop::Cart<int>::total"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_RNvNtCs1234_4shop4cart5total", "shop::cart::total"},
        {"net/http.part.Read", "net/http.part.Read"},
        {"_Z", "_Z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *name = function_name_of(cases[i][0]);
        EXPECT_TEXT(name, cases[i][1]);
    }
}

TEST(a_symbol_that_would_demangle_to_gigabytes_stays_as_it_is)
{
    AUTO_BUFFER struct buffer symbol = {0};
    buffer_text(&symbol, "_Z1fI1AIiiE"); // then each argument is A<previous, previous>
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        buffer_printf(&symbol, "S0_IS%c_S%c_E", *digit, *digit);
    buffer_text(&symbol, "Evv");
    AUTO_FREE char *name = function_name_of(symbol.bytes);
    EXPECT_TEXT(name, symbol.bytes);
}

static const char *name_at(const struct symbol_table *table, uint64_t address)
{
    const struct symbol *symbol = symbol_table_find(table, address);
    return symbol ? symbol->name : "none";
}

TEST(a_jit_map_may_replace_code_and_hold_rubbish)
{
    AUTO(symbol_table_free) struct symbol_table table = {0};
    symbol_table_add_perf_map(&table, string_copy("1000 100 old\n"
                                                  "rubbish\n\n2000\n3000 10\nffffffffffffffff ffff wraps\n"
                                                  "0x1000 0x20 new one\r\n"
                                                  "4000 10 cut sho"));
    symbol_table_sort(&table);
    EXPECT_TEXT(name_at(&table, 0xfff), "none");
    EXPECT_TEXT(name_at(&table, 0x101f), "new one");
    EXPECT_TEXT(name_at(&table, 0x3000), "none");
    EXPECT_TEXT(name_at(&table, 0x400f), "cut sho");
    EXPECT_TEXT(name_at(&table, 0x4010), "none");
}

TEST(kernel_symbols_move_to_where_the_recorded_boot_had_them)
{
    AUTO(symbol_table_free) struct symbol_table table = {0};
    symbol_table_add_kallsyms(&table,
                              string_copy("0000000000000000 T hidden\n"
                                          "ffffffff81000000 T _text\n"
                                          "ffffffff81000100 t __schedule_alias\n"
                                          "ffffffff81000100 T schedule\n"
                                          "ffffffff81000180 d data\n"
                                          "ffffffff81000200 t idle\n"
                                          "ffffffffc0000000 t of_module\t[ext4]\n"),
                              "_text", 0xffffffff85000000);
    symbol_table_sort(&table);
    EXPECT_TEXT(name_at(&table, 0xffffffff850001ff), "schedule");
    EXPECT_TEXT(name_at(&table, 0xffffffff85000200), "idle");
    EXPECT_TEXT(name_at(&table, 0xffffffff81000100), "none");
    EXPECT_TEXT(name_at(&table, 0xffffffffc4000000), "none");
}

// 1000 × the binary + the offset in it, or -1.
static int64_t place(const struct address_spaces *all, int32_t pid, uint64_t address)
{
    const struct region *region = address_space_region(address_spaces_find(all, pid), address);
    return region ? (int64_t)(region->binary * 1000 + address - region->start + region->file_offset) : -1;
}

TEST(a_mapping_replaces_what_it_covers_in_its_own_process_only)
{
    AUTO(address_spaces_free) struct address_spaces all = {0};
    address_spaces_map(&all, 1, (struct region){100, 400, 0, 1});
    address_spaces_copy(&all, 1, 2);
    address_spaces_map(&all, 1, (struct region){200, 300, 50, 2});
    EXPECT_INT(place(&all, 1, 199), 1099);
    EXPECT_INT(place(&all, 1, 200), 2050);
    EXPECT_INT(place(&all, 1, 300), 1200);
    EXPECT_INT(place(&all, 1, 400), -1);
    EXPECT_INT(place(&all, 2, 200), 1100);
    address_spaces_map(&all, 1, (struct region){50, 350, 0, 3});
    EXPECT_INT(place(&all, 1, 250), 3200);
    EXPECT_INT(place(&all, 1, 350), 1250);
    address_spaces_forget(&all, 2);
    EXPECT_INT(place(&all, 2, 200), -1);
}

TEST(a_call_chain_from_another_machine_shows_its_modules)
{
    AUTO(facts_free) struct trace_facts facts = {0};
    struct symbols *symbols = symbols_new(&facts, &(struct symbols_options){.machine = "mips"});
    symbols_map(symbols, 7, &(struct mapping){0x1000, 0x1000, 0, "/nowhere/server"});
    symbols_map(symbols, 7,
                &(struct mapping){0x4000, 0x1000, 0, "/proc/self/exe", build_id_from("other", 5)});
    symbols_fork(symbols, 7, 8);
    symbols_exec(symbols, 7);
    const uint64_t chain[] = {PERF_CONTEXT_KERNEL, 0xffffffff81000000, PERF_CONTEXT_USER, 0x4010, 0x2000};
    struct raw_stack raw = {.pid = 8, .callchain = chain, .callchain_count = COUNT_OF(chain)};
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &raw)), "[server] > [exe] > [kernel]");
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &(struct raw_stack){7, 0x1010})), "[unknown]");
    symbols_finish(symbols);
    symbols_free(symbols);
    CU_ASSERT_FATAL(facts.warnings.count == 3);
    CU_ASSERT_PTR_NOT_NULL(strstr(facts.warnings.items[0], "/nowhere/server: missing"));
    CU_ASSERT_PTR_NOT_NULL(strstr(facts.warnings.items[1], "/proc/self/exe: not the build"));
}

TEST(an_address_is_named_anew_after_each_change_of_its_process)
{
    AUTO(facts_free) struct trace_facts facts = {0};
    struct symbols *symbols = symbols_new(&facts, &(struct symbols_options){0});
    const struct raw_stack in_7 = {7, 0x1010}, in_8 = {8, 0x1010};
    symbols_map(symbols, 7, &(struct mapping){0x1000, 0x1000, 0, "/nowhere/first"});
    symbols_map(symbols, 8, &(struct mapping){0x1000, 0x1000, 0, "/nowhere/other"});
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_7)), "[first]");
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_8)), "[other]");
    symbols_map(symbols, 7, &(struct mapping){0x1000, 0x1000, 0, "/nowhere/second"});
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_7)), "[second]");
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_8)), "[other]");
    symbols_fork(symbols, 7, 8);
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_8)), "[second]");
    symbols_exec(symbols, 8);
    EXPECT_TEXT(stack_text(&facts, symbols_stack(symbols, &in_8)), "[unknown]");
    symbols_free(symbols);
}
