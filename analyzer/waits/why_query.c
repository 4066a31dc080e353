// One thread's time, followed through those that it waited for.
#include "analyzer/waits/chain.h"
#include "analyzer/waits/queries.h"

struct ccviz_error *why_query(const struct model *model, const struct selection *selection,
                              struct segment_limits listed, struct result **result)
{
    struct trail trail;
    TRY(trail_choose(model, selection, true, &trail));
    AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(model);
    AUTO_CHAIN struct chain chain = {0};
    chain_follow(&chain, &lookup, trail, listed.most);
    *result = selection_result(model, selection);
    result_add_table(*result, chain_table(&chain));
    causes_describe(&chain.causes, trail, listed.most_rows, *result);
    struct buffer words = {0};
    chain_tell(&words, &chain, " ← ");
    result_set(*result, "explanation", NULL, COLUMN_TEXT, cell_text(words.bytes));
    buffer_clear(&words);
    chain_tell(&words, &chain, "\n← ");
    (*result)->closing = buffer_steal(&words);
    return NULL;
}
