#!/usr/bin/env bash
# The check of the manual finds each kind of fault. In the pages below, ' stands for a backquote.
source "$(dirname "$0")/support.bash"

# expect_faults LINE...: the page on standard input has a fault on each of these lines and no other.
expect_faults() {
    tr "'" '`' >page.md
    local status=0
    check_pages page.md >said || status=$?
    [[ $(grep -oP '^page\.md:\K\d+' said | sort -n | xargs) == "$*" ]] || fail "$(<said)"
    expect_equal "$status" $(($# > 0))
}

test_a_broken_link_or_anchor_is_a_fault() {
    expect_faults 3 4 <<'END'
# The 'sea', and more
[sound](#the-sea-and-more) [sound](page.md) [elsewhere](https://example.org/#a)
[file](absent.md)
[anchor](page.md#the-land)
END
}

test_what_running_text_names_must_exist() {
    expect_faults 2 3 4 5 6 7 8 <<'END'
'terrane map --scale N' 'map --seed 3' '--threads' 'trn_world_create' 'tests/FOLDER/NAME_test.c'
'terrane chart'
'terrane map --shard I/N'
'terrane map --scale wide'
'probe --scale 2'
'--colour'
'trn_world_invent'
'scripts/absent'
END
}

test_a_block_must_work_or_be_marked() {
    expect_faults 1 13 16 19 <<'END'
'''sh
false
true
'''
'''sh
false   # not run: it fails
'''
'''rust
fn main() {}
'''

*Not run by the tests: there is no compiler.*
'''rust
fn main() {}
'''
'''sh
terrane play --walk   # not run: its options still count
'''
'''cmake
# CMakeLists.txt
'''
END
}

test_blocks_share_a_folder_and_must_print_what_is_shown() {
    expect_faults 11 <<'END'
'''ini
# note.txt
sand
'''
'''sh
cat note.txt
'''
'''output
sand
'''
'''python
print("sand")
'''
'''output
gravel
'''
END
}

test_a_part_of_a_recipe_is_checked_with_those_before_it() {
    expect_faults 9 <<'END'
'''yaml
fields:
  dunes: perlin(100)
'''
'''yaml
fields:
  height: 10 * dunes
'''
'''yaml
fields:
  height: 10 * dales
'''
END
}

test_c_must_compile_and_its_calls_must_succeed() {
    expect_faults 7 10 <<'END'
'''c
static void greet(void) {
    puts(trn_version());
}
greet();
'''
'''c
trn_world_destroy(world, world);
'''
'''c
trn_world_block_named(world, "cheese", &stone, &error);
'''
END
}

run_tests
