# Describing a shared library's interface, and comparing two descriptions.

# abi_describe HEADERS SONAME: describes the functions that standard input names, a line each, and
# the types that they reach. It reads a stand-in library of empty functions with the headers'
# prototypes. The real one's debugging information would bring in private types and files' names.
abi_describe() {
    local folder headers
    folder=$(mktemp -d)
    mapfile -t headers < <(find "$(realpath "$1")" -name '*.h' | LC_ALL=C sort)
    sed 's/$/(/' >"$folder/names"
    {
        printf '#include "%s"\n' "${headers[@]}"
        cat "${headers[@]}" | tr '\n' ' ' | grep -oP 'TRN_API \K[\w *]+\btrn_\w+\([^;]*' |
            grep -Ff "$folder/names" | sed 's/$/ {}/'
    } >"$folder/interface.c"
    gcc -w -g -shared -fPIC -Wl,-soname,"$2" "$folder/interface.c" -o "$folder/interface.so"
    abidw --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-architecture \
        --no-elf-needed --no-parameter-names --type-id-style hash "$folder/interface.so"
    rm -r "$folder"
}

# abi_compare OLD NEW. abidiff's own way to allow growth also hides other changes to the same struct.
# So what may be added is cut out of NEW, and then nothing but new functions may differ.
abi_compare() {
    local cut status=0
    cut=$(mktemp)
    awk -f "$(dirname "${BASH_SOURCE[0]}")/abi_additions.awk" "$1" "$2" >"$cut"
    abidiff --no-added-syms --harmless --leaf-changes-only --no-default-suppression "$1" "$cut" ||
        status=1
    rm "$cut"
    return $status
}
