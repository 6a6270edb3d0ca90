# Reads two of abidw's descriptions, old and new, and prints the new without its legal additions.
function attribute(name) {
    if (!match($0, " " name "='[^']*'")) return ""
    return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 4)
}

BEGIN {
    # These are the library's own, and may grow as the structs that begin with `size` do.
    split("preset world_info block_info biome_info material piece reach mesh geometry", names)
    for (i in names) may_grow["trn_" names[i]] = 1
}

/<(class|enum)-decl / { type = attribute("name") }
/<data-member / { offset = attribute("layout-offset-in-bits") + 0 }

FNR == NR {
    if (/<class-decl / && attribute("size-in-bits")) old_bits[type] = attribute("size-in-bits") + 0
    if (/<var-decl name='size' / && offset == 0) may_grow[type] = 1
    if (/<enumerator /) {
        is_old[attribute("name")] = 1
        is_taken[type, attribute("value")] = 1
    }
    next
}

/<class-decl / {
    has_grown = (type in may_grow) && (type in old_bits) && attribute("size-in-bits") + 0 > old_bits[type]
    if (has_grown) sub(/ size-in-bits='[0-9]*'/, " size-in-bits='" old_bits[type] "'")
}
# A member in the old padding stays, and so fails: an old program may have left anything there.
/<data-member / { is_addition = has_grown && offset >= old_bits[type] }
/<enumerator / && !(attribute("name") in is_old) && !((type, attribute("value")) in is_taken) { next }
!is_addition { print }
/<\/data-member>/ { is_addition = 0 }
/<\/class-decl>/ { has_grown = 0 }
