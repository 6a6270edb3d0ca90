// The seed that a person means, however it was typed or pasted.
#include "base/error.h"
#include "base/hash.h"

#include <string.h>
#include <utf8proc.h>

enum {
    CHARACTER_LIMIT = 4096,
    EXPONENT_LIMIT = 1000,
    SPREADSHEET_EXPONENT = 11, // from which spreadsheets show a rounded number, as 1.23457E+11
};

static const char DIGITS[] = "0123456789", SPACES[] = " \t\n\v\f\r";

// Unicode's own compatibility mapping would go too far: it turns ten squared into 102.
static int32_t narrow(int32_t character, void *context) {
    (void)context;
    return character >= 0xff01 && character <= 0xff5e ? character - 0xff01 + '!' : character;
}

// Composes accents, drops invisible marks, makes spaces, dashes and quotes plain, and trims.
// Returns text within `room`, or NULL.
static const char *tidy(const char *text, int32_t room[CHARACTER_LIMIT + 1], trn_error *error) {
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                UTF8PROC_IGNORE | UTF8PROC_LUMP | UTF8PROC_NLF2LF;
    utf8proc_ssize_t count = utf8proc_decompose_custom((const uint8_t *)text, 0, room,
                                                       CHARACTER_LIMIT, options, narrow, NULL);
    if (count < 0) {
        error_write(error, TRN_BAD_ARGUMENT,
                    "the seed is not UTF-8, so its letters are not known; type it as UTF-8");
        return NULL;
    }
    if (count > CHARACTER_LIMIT) {
        error_write(error, TRN_BEYOND_LIMIT, "a seed is at most %d characters", CHARACTER_LIMIT);
        return NULL;
    }
    char *start = (char *)room, *end = start + utf8proc_reencode(room, count, options);
    while (end > start && strchr(SPACES, end[-1])) {
        *--end = '\0';
    }
    return start + strspn(start, SPACES);
}

// A number as it is written: `digits` times ten to the power `exponent`.
struct written_number {
    uint64_t digits;
    int exponent;
    int waiting_zeros; // read after `digits`, and kept out of it so that 5.000... cannot overflow
    bool overflows;
};

static void append_digit(struct written_number *numeral, unsigned base, unsigned digit) {
    numeral->overflows |= __builtin_mul_overflow(numeral->digits, base, &numeral->digits) ||
                          __builtin_add_overflow(numeral->digits, digit, &numeral->digits);
}

// Returns how many digits there were, and moves `text` past them.
static int read_digits(const char **text, struct written_number *numeral) {
    int count = (int)strspn(*text, DIGITS);
    for (int i = 0; i < count; i++, ++*text) {
        if (**text == '0') {
            numeral->waiting_zeros++;
            continue;
        }
        for (; numeral->waiting_zeros > 0; numeral->waiting_zeros--) {
            append_digit(numeral, 10, 0);
        }
        append_digit(numeral, 10, (unsigned)(**text - '0'));
    }
    return count;
}

// Reads groups of three digits that all follow one kind of mark, and returns how many there were.
static int read_thousands(const char **text, struct written_number *numeral) {
    char mark = **text;
    int groups = 0;
    for (; mark && strchr(",. _'", mark) && **text == mark && strspn(*text + 1, DIGITS) == 3;
         groups++) {
        ++*text;
        read_digits(text, numeral);
    }
    return groups;
}

// Returns the exponent, or 0 if there is none.
static int read_exponent(const char **text) {
    const char *digit = *text;
    if (*digit != 'e' && *digit != 'E') {
        return 0;
    }
    int sign = digit[1] == '-' ? -1 : 1, size = 0;
    for (digit += 1 + (digit[1] == '-' || digit[1] == '+'); *digit && strchr(DIGITS, *digit);) {
        size = size < EXPONENT_LIMIT ? size * 10 + (*digit - '0') : size;
        *text = ++digit;
    }
    return sign * size;
}

enum seed_form { IS_WORD, IS_NUMBER, HAS_UNCLEAR_POINT, IS_ROUNDED };

static enum seed_form read_decimal(const char *text, struct written_number *numeral) {
    bool starts_with_zero = *text == '0';
    int count = read_digits(&text, numeral), decimals = 0;
    bool may_be_grouped = count >= 1 && count <= 3 && !starts_with_zero;
    bool has_one_point = *text == '.' && !strchr(text + 1, '.');
    if (may_be_grouped && !has_one_point) {
        read_thousands(&text, numeral);
    }
    if (count > 0 && *text == '.') {
        text++;
        decimals = read_digits(&text, numeral);
    }
    if (may_be_grouped && has_one_point && decimals == 3 && !*text) {
        return HAS_UNCLEAR_POINT;
    }
    int exponent = read_exponent(&text);
    numeral->exponent = exponent - decimals + numeral->waiting_zeros;
    if (count == 0 || *text || (numeral->exponent < 0 && numeral->digits != 0)) {
        return IS_WORD;
    }
    if (decimals > 0 && exponent >= SPREADSHEET_EXPONENT && exponent > decimals) {
        return IS_ROUNDED;
    }
    for (int i = 0; i < numeral->exponent; i++) {
        append_digit(numeral, 10, 0);
    }
    return IS_NUMBER;
}

static enum seed_form read_hexadecimal(const char *text, struct written_number *numeral) {
    size_t count = strspn(text, "0123456789abcdefABCDEF");
    for (size_t i = 0; i < count; i++) {
        int digit = text[i] <= '9' ? text[i] - '0' : (text[i] | 0x20) - 'a' + 10;
        append_digit(numeral, 16, (unsigned)digit);
    }
    return count > 0 && !text[count] ? IS_NUMBER : IS_WORD;
}

// A number that is not whole, or that does not fit in 64 bits, counts as a word.
static enum seed_form read_number(const char *text, uint64_t *number) {
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    struct written_number numeral = {0};
    enum seed_form reading = text[0] == '0' && (text[1] == 'x' || text[1] == 'X')
                                 ? read_hexadecimal(text + 2, &numeral)
                                 : read_decimal(text, &numeral);
    *number = is_negative ? 0 - numeral.digits : numeral.digits;
    bool fits = !numeral.overflows && (!is_negative || numeral.digits <= UINT64_C(1) << 63);
    return reading == IS_NUMBER && !fits ? IS_WORD : reading;
}

bool trn_seed_read(const char *text, uint64_t *seed, trn_error *error) {
    int32_t room[CHARACTER_LIMIT + 1];
    const char *plain = tidy(text, room, error);
    *seed = hash_text(0, plain ? plain : text);
    if (!plain) {
        return false;
    }
    uint64_t number;
    switch (read_number(plain, &number)) {
    case IS_NUMBER:
        *seed = number;
        return true;
    case HAS_UNCLEAR_POINT:
        return error_set(error, TRN_BAD_ARGUMENT,
                         "the point in the seed %s may mark decimals or thousands; leave it out",
                         plain);
    case IS_ROUNDED:
        return error_set(error, TRN_BAD_ARGUMENT,
                         "the seed %.100s looks rounded, as by a spreadsheet; give all its digits",
                         plain);
    default:
        return *plain || error_set(error, TRN_BAD_ARGUMENT, "the seed is empty");
    }
}

uint64_t trn_seed_from_text(const char *text) {
    uint64_t seed;
    (void)trn_seed_read(text, &seed, NULL);
    return seed;
}
