// Finishes the trace of a recorder that was killed.
#include "collector/recover.h"

#include "collector/recording/assembly.h"
#include "collector/recording/spool_files.h"
#include "formats/dat/ids.h"

#include <sys/stat.h>

struct remains {
    struct spool *spool;
    struct spool_contents contents;
    struct dat_description description;
    struct own_reader *sections;
    bool is_spent;
};

static void remains_free(struct remains *remains)
{
    spool_close(remains->spool, !remains->is_spent);
    array_free(&remains->contents.blocks);
    dat_description_free(&remains->description);
    own_reader_free(remains->sections);
}

static struct ccviz_error *read_block(struct remains *remains, struct block block, struct trace_facts *facts)
{
    AUTO_BUFFER struct buffer bytes = {0};
    TRY(spool_read(remains->spool, block, &bytes));
    if (block.kind == BLOCK_DESCRIPTION)
        return dat_description_unpack(&remains->description, &bytes)
                   ? NULL
                   : error_new("%s is damaged beyond use; remove it", spool_path(remains->spool));
    AUTO_ERROR struct ccviz_error *damage =
        own_reader_take_section(remains->sections, DAT_OWN, cursor_over(bytes.bytes, bytes.size, false));
    if (damage)
        facts_damage(facts, "%s", damage->message);
    return NULL;
}

static struct ccviz_error *read_remains(struct remains *remains, struct trace_facts *facts)
{
    spool_list(remains->spool, &remains->contents);
    if (!remains->contents.until_ns)
        return error_new(
            "%s holds no recording: it is damaged, or the recorder was killed as it began; remove it",
            spool_path(remains->spool));
    remains->sections = own_reader_new(facts);
    array_each (block, &remains->contents.blocks)
        if (block->kind == BLOCK_DESCRIPTION || block->kind == BLOCK_SECTION)
            TRY(read_block(remains, *block, facts));
    facts_warn(facts,
               "the trace was recovered after its recorder was cut off, so its last second may be missing%s",
               facts->sampling.event ? ", and its stacks lack lines and inlined functions" : "");
    if (remains->contents.given_back) {
        facts_damage(
            facts,
            "some cores' events went with an attempt to write it on a full disk: counts are lower bounds");
        facts->recorded_throughout = false;
    }
    return NULL;
}

static bool is_newer(const char *path, const struct stat *spool)
{
    struct stat file;
    return lstat(path, &file) == 0 && (COMPARE(file.st_mtim.tv_sec, spool->st_mtim.tv_sec)
                                           ?: COMPARE(file.st_mtim.tv_nsec, spool->st_mtim.tv_nsec)) > 0;
}

// Writing to `path` moves what is there to PATH.old, over what is there.
static char *choose_path(const char *path, const char *spool_path)
{
    struct stat spool = {0}, file;
    AUTO_FREE char *old = string_format("%s.old", path);
    lstat(spool_path, &spool);
    if (lstat(path, &file) < 0 || (!is_newer(path, &spool) && !is_newer(old, &spool)))
        return string_copy(path);
    for (unsigned number = 1;; number++) {
        AUTO_FREE char *free_path = string_format("%s.recovered-%u", path, number);
        if (lstat(free_path, &file) < 0)
            return STEAL(free_path);
    }
}

struct ccviz_error *recover_trace(const char *path, struct progress *progress, struct recovery *recovery)
{
    AUTO(path_array_free) path_array spools = spool_find_abandoned(path);
    if (!spools.count)
        return error_new(
            "there is nothing to recover: no recorder that has ended left a %s.spool-* behind. Name "
            "the trace as it was given to `record -o`",
            path);
    recovery->spools_left = spools.count - 1;
    recovery->path = choose_path(path, *array_last(&spools));
    AUTO(remains_free) struct remains remains = {0};
    TRY(spool_open(*array_last(&spools), &remains.spool));
    TRY(read_remains(&remains, &recovery->facts));
    struct assembly assembly = {
        .path = recovery->path,
        .spool = remains.spool,
        .facts = &recovery->facts,
        .description = remains.description.page_size ? &remains.description : NULL,
        .sections = remains.sections,
        .progress = progress,
    };
    spool_owner(remains.spool, &assembly.owner, &assembly.group);
    TRY(assemble_trace(&assembly, &recovery->outcome));
    remains.is_spent = true;
    return NULL;
}
