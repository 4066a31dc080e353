#!/bin/sh
# embed.sh FOLDER FILE…: prints the C source of viewer/server/page_files.h's table, with paths relative to FOLDER.
set -eu
folder=$1
shift

echo '#include "viewer/server/page_files.h"'
echo 'const struct page_file page_files[] = {'
for file in "$@"; do
    echo "{\"${file#"$folder"/}\", \"\""
    od -An -v -tx1 "$file" | sed 's/ /\\x/g; s/.*/"&"/'
    echo '},'
done
echo '{0}};'
