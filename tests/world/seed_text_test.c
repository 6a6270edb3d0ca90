#include "base/hash.h"
#include "base/memory.h"
#include "support/testing.h"

#include <inttypes.h>
#include <stdio.h>

static void expect_seed(const char *text, uint64_t expected) {
    uint64_t seed;
    trn_error error;
    expect(trn_seed_read(text, &seed, &error), "\"%s\": %s", text, error.message);
    expect(seed == expected, "\"%s\" gave %" PRId64, text, (int64_t)seed);
    assert_true(trn_seed_from_text(text) == expected);
}

TEST(seeds_keep_all_64_bits_signed_or_not) {
    expect_seed("0", 0);
    expect_seed("-0.0", 0);
    expect_seed("18,446,744,073,709,551,615", UINT64_MAX);
    expect_seed("-9223372036854775808", UINT64_C(1) << 63);
    struct random random = {1};
    for (int i = 0; i < 2000; i++) {
        uint64_t seed = random_next(&random) >> i % 64;
        char texts[4][48];
        snprintf(texts[0], sizeof *texts, "%" PRIu64, seed);
        snprintf(texts[1], sizeof *texts, " %+" PRId64 ".00\r\n", (int64_t)seed);
        snprintf(texts[2], sizeof *texts, "0x%" PRIX64, seed);
        snprintf(texts[3], sizeof *texts, "%" PRIu64 "000e-3", seed);
        for (int k = 0; k < 4; k++) {
            expect_seed(texts[k], seed);
        }
    }
}

TEST(a_number_is_the_same_however_it_is_spelt) {
    const char *thousands[] = {"1000 ",
                               "\t1000\r\n",
                               "+1000",
                               "01000",
                               "1e3",
                               "1E+3",
                               "1.0e3",
                               "1.000e3",
                               "1,000",
                               "1 000",
                               "1\u202f000",
                               "1_000",
                               "1\u2019000",
                               "1,000.00",
                               "1000.",
                               "0x3e8",
                               "\uff11\uff10\uff10\uff10",
                               "\ufeff1000",
                               "\u00a01000\u200b"};
    for (size_t i = 0; i < COUNT_OF(thousands); i++) {
        expect_seed(thousands[i], 1000);
    }
    expect_seed("1.000.000", 1000000);
    expect_seed("\u22125", (uint64_t)-5);
    expect_seed("\u20135", (uint64_t)-5);
    expect_seed("\uff0d\uff15", (uint64_t)-5);
}

// The numbers are those that release 0.1.0 printed.
TEST(a_word_keeps_its_world_however_it_is_spelt) {
    expect_seed("glacier", (uint64_t)INT64_C(-5828568114102041797));
    expect_seed(" \uff47lacier\r", (uint64_t)INT64_C(-5828568114102041797));
    expect_seed("caf\u00e9", (uint64_t)INT64_C(-6475749273959054460));
    expect_seed("cafe\u0301", (uint64_t)INT64_C(-6475749273959054460));
    expect_seed("18446744073709551616", (uint64_t)INT64_C(7621844506825716567));
    expect_seed("1.5", (uint64_t)INT64_C(-7710170321219538402));
    expect_seed("12,34", (uint64_t)INT64_C(-4538471915701904216));
}

TEST(different_words_give_different_worlds) {
    const char *texts[] = {
        "0",       "-",       "12",  "12a",      "12e",  "1 2",           "0x",
        "glacier", "Glacier", "102", "10\u00b2", "1e30", "1e99999999999", "-9223372036854775809"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t k = 0; k < i; k++) {
            assert_true(trn_seed_from_text(texts[i]) != trn_seed_from_text(texts[k]));
        }
    }
}

TEST(an_unclear_seed_is_refused_with_the_cause) {
    char endless[5000] = "";
    memset(endless, 'a', sizeof endless - 1);
    const char *cases[][2] = {{"1.000", "thousands"},     {"-12.345", "thousands"},
                              {"1.23457E+18", "rounded"}, {" \r\n", "empty"},
                              {"caf\xe9", "UTF-8"},       {endless, "4096"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t seed;
        trn_error error;
        assert_false(trn_seed_read(cases[i][0], &seed, &error));
        expect_text(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_keep_all_64_bits_signed_or_not),
        cmocka_unit_test(a_number_is_the_same_however_it_is_spelt),
        cmocka_unit_test(a_word_keeps_its_world_however_it_is_spelt),
        cmocka_unit_test(different_words_give_different_worlds),
        cmocka_unit_test(an_unclear_seed_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
