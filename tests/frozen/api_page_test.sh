#!/usr/bin/env bash
# docs/api.md lists exactly the public functions, each under its header, and sorts every struct.
source "$(dirname "$0")/../support/program.bash"
page=$tests/../docs/api.md
headers=$(find "$tests/../include/terrane" -name '*.h' ! -name 'tools_*')

test_the_tables_hold_every_function_under_its_header() {
    for header in $headers; do
        tr '\n' ' ' <"$header" | { grep -oP 'TRN_API [\w *]+?\K\btrn_\w+(?=\()' || true; } |
            sed "s/^/${header##*/} /"
    done | sort >declared
    awk -F'`' '/^### / { header = $2 } header && /^\| `trn_/ { print header, $2 }' "$page" |
        sort | diff declared -
    [[ -s declared ]]
}

test_the_page_says_of_every_struct_whether_it_may_grow() {
    # shellcheck disable=SC2086
    cat $headers | tr '\n' ' ' >all.h
    listed() { grep "^| $1" "$page" | grep -oP '`\Ktrn_\w+' | sort; }
    grep -oP 'struct \Ktrn_\w+(?= \{ +size_t size;)' all.h | sort | diff - <(listed sized)
    grep -oP "library's[ /]+own\. typedef struct \K\w+" all.h | sort | diff - <(listed "the library's")
    grep -oP 'struct \Ktrn_\w+(?= \{)' all.h | sort | diff - <(listed "\(sized\|the library's\|fixed\)")
}

run_tests
