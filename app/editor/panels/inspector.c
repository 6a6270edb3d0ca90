// The selected field: its name, its expression, and a row for each thing in it that can be changed.
#include "editor/panels/panels.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 12, VALUE_WIDTH = 112, MENU_WIDTH = 24 };

// What the rows are made from.
struct rows {
    struct session *session;
    const struct layout *layout;
    const trn_part *field;
    trn_term terms[TERM_LIMIT];
    int count;
};

// ---- The boxes that are typed in. Each takes effect when it is left.

// Breaks lines at spaces, and returns how many there are.
static int fold(const char *text, char *folded, size_t capacity, int columns) {
    int lines = 1, column = 0;
    size_t used = 0;
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n")) {
        int length = (int)strcspn(text, " \n");
        bool breaks = column > 0 && column + 1 + length > columns;
        used += (size_t)snprintf(folded + used, capacity - used, "%s%.*s",
                                 breaks   ? "\n"
                                 : column ? " "
                                          : "",
                                 length, text);
        column = breaks || column == 0 ? length : column + 1 + length;
        lines += breaks;
        text += length;
    }
    folded[used] = '\0';
    return lines;
}

static void apply_expression(struct inspector *inspector, struct session *session) {
    const trn_part *field = outline_field(session->outline, inspector->field.text);
    if (!field || strcmp(inspector->expression, inspector->first_expression) == 0) {
        return;
    }
    char typed[sizeof inspector->expression];
    fold(inspector->expression, typed, sizeof typed, INT_MAX);
    // A folded value ends with a line break, which must not count as a change.
    size_t length = strlen(field->text);
    char *value = string_print("%s%s", *typed ? typed : "0",
                               length && field->text[length - 1] == '\n' ? "\n" : "");
    session_check(session, draft_set(session_draft(session), field->id, value));
    free(value);
}

static void show_expression(struct inspector *inspector, struct session *session,
                            const trn_part *field) {
    struct point letter = text_size(FONT_CODE, "m", -1);
    float width = ui_room().width;
    if (strlen(field->text) >= sizeof inspector->expression / 2) {
        ui_paragraph(COLOR_DIM, 0, "This expression is too long to show here. See the Text tab.");
        return;
    }
    int lines = fold(field->text, inspector->first_expression, sizeof inspector->first_expression,
                     (int)((width - 20) / letter.x));
    if (!inspector->is_typing) {
        memcpy(inspector->expression, inspector->first_expression, sizeof inspector->expression);
    }
    ui_push_font(FONT_CODE);
    struct point size = {width, (float)(lines < 8 ? lines : 8) * letter.y + 12};
    bool is_active = ui_text_box("##expression", inspector->expression,
                                 sizeof inspector->expression, size, TEXT_FOLDED)
                         .is_active;
    ui_pop_font();
    if (inspector->is_typing && !is_active) {
        apply_expression(inspector, session);
    }
    inspector->is_typing = is_active;
}

static void show_name(struct inspector *inspector, struct session *session) {
    const char *field = inspector->field.text;
    if (!inspector->is_naming) {
        memcpy(inspector->name, field, sizeof inspector->name);
    }
    ui_push_font(FONT_BOLD);
    bool is_active = ui_text_box("##name", inspector->name, sizeof inspector->name - 3,
                                 (struct point){ui_room().width, 0}, 0)
                         .is_active;
    ui_pop_font();
    tip("A noise takes its pattern from its field's name, so a new name gives a new pattern.");
    if (inspector->is_naming && !is_active && strcmp(inspector->name, field) != 0) {
        if (!wiring_name_is_free(session->outline, inspector->name)) {
            session_notify(session, "\"%s\" is taken, or is not a name of letters, digits and _",
                           inspector->name);
        } else if (session_check(session,
                                 wiring_rename(session_draft(session), field, inspector->name)) &&
                   strcmp(session->selected.text, field) == 0) {
            memcpy(session->selected.text, inspector->name, sizeof inspector->name);
        }
    }
    inspector->is_naming = is_active;
}

// ---- Rows

static void replace(const struct rows *rows, struct socket socket, const char *text) {
    session_check(rows->session,
                  wiring_plug(session_draft(rows->session), socket, PLUG_REPLACE, text));
}

static struct name text_of(const struct rows *rows, trn_text_span span) {
    struct name text;
    snprintf(text.text, sizeof text.text, "%.*s", span_length(span),
             rows->field->text + span.start);
    return text;
}

// Writes the label, and moves to where the value goes.
static void begin_row(int depth, uint32_t color, const char *label, const char *help) {
    struct rect room = ui_room();
    float value_x = room.x + room.width - VALUE_WIDTH - MENU_WIDTH - 4;
    ui_move_to((struct point){room.x + (float)((depth < 6 ? depth : 6) * INDENT), room.y});
    draw_push_clip((struct rect){room.x, room.y, value_x - room.x - 4, CONTROL_HEIGHT});
    ui_label(color, "%s", label);
    draw_pop_clip();
    tip(help);
    ui_move_to((struct point){value_x, room.y});
}

static void show_socket_menu(const struct rows *rows, struct socket socket,
                             const trn_argument *argument, double number) {
    if (ui_button("…", MENU_WIDTH, COLOR_CONTROL)) {
        ui_open_menu("socket");
    }
    tip("Plug something in here");
    if (ui_begin_menu("socket", false)) {
        menu_socket(rows->session, rows->layout, socket, argument, number);
        ui_end_menu();
    }
}

static void show_number(const struct rows *rows, struct socket socket, const trn_argument *argument,
                        double value) {
    struct numeral number;
    if (edit_number("##number", value, argument ? argument->low : 0, argument ? argument->high : 0,
                    VALUE_WIDTH, &number)) {
        replace(rows, socket, number.text);
    }
    ui_same_line(4);
    show_socket_menu(rows, socket, argument, value);
}

static void show_name_used(const struct rows *rows, int index, const trn_argument *argument) {
    struct name name = text_of(rows, rows->terms[index].span);
    bool is_field = layout_find(rows->layout, name.text) >= 0;
    if (ui_button(name.text, VALUE_WIDTH, is_field ? COLOR_CHOSEN : COLOR_CONTROL) && is_field) {
        rows->session->selected = name;
    }
    ui_same_line(4);
    show_socket_menu(rows, (struct socket){rows->field->key, index, -1}, argument, NAN);
}

static void show_word(const struct rows *rows, struct socket socket, const trn_argument *argument,
                      const char *word) {
    if (begin_dropdown("##word", word, VALUE_WIDTH + 4 + MENU_WIDTH)) {
        for (const char *const *other = argument->words; *other; other++) {
            if (ui_item(*other, NULL, strcmp(*other, word) == 0)) {
                replace(rows, socket, *other);
            }
        }
        ui_end_menu();
    }
}

static void show_operands(const struct rows *rows, int parent, int depth);

static void show_argument(const struct rows *rows, int index, const trn_argument *argument,
                          int depth) {
    const trn_term *term = &rows->terms[index], *only = term + 1;
    struct socket socket = {rows->field->key, index, -1};
    bool is_one_term = index + 1 < rows->count && only->parent == index &&
                       only->span.start == term->span.start && only->span.end == term->span.end;
    begin_row(depth, COLOR_TEXT, argument->name, argument->help);
    if (argument->kind == TRN_ARGUMENT_WORD) {
        show_word(rows, socket, argument, text_of(rows, term->span).text);
    } else if (is_one_term && only->kind == TRN_TERM_NUMBER) {
        show_number(rows, socket, argument, only->number);
    } else if (is_one_term && only->kind == TRN_TERM_NAME) {
        show_name_used(rows, index + 1, argument);
    } else if (argument->kind == TRN_ARGUMENT_SALT) {
        ui_label(COLOR_DIM, "%s", text_of(rows, term->span).text);
    } else {
        struct rect room = ui_room();
        draw_push_clip((struct rect){room.x, room.y, VALUE_WIDTH, CONTROL_HEIGHT});
        draw_text(FONT_SMALL, 1, (struct point){room.x, room.y + 5}, COLOR_DIM,
                  text_of(rows, term->span).text, -1);
        draw_pop_clip();
        ui_move_to((struct point){room.x + VALUE_WIDTH + 4, room.y});
        show_socket_menu(rows, socket, argument, NAN);
        show_operands(rows, index, depth + 1);
    }
}

static void offer_defaults(const struct rows *rows, int call, const trn_function *info,
                           const bool *is_given) {
    for (int i = 0; i < info->argument_count; i++) {
        const trn_argument *argument = info->arguments[i];
        struct numeral usual = numeral_of(isnan(argument->usual) ? 0 : argument->usual, 0);
        const char *value = argument->words ? argument->words[0] : usual.text;
        if (!is_given[i] || info->takes_any_number) {
            if (ui_item(argument->name, value, false)) {
                replace(rows, (struct socket){rows->field->key, call, i}, value);
            }
            tip(argument->help);
        }
    }
}

static void show_call(const struct rows *rows, int call, int depth) {
    trn_function info = {.help = "There is no such function."};
    bool is_known = trn_function_describe(rows->terms[call].function, &info),
         is_given[TRN_ARGUMENT_LIMIT] = {0};
    int given_count = 0;
    for (int i = call + 1; i < rows->count; i++) {
        if (rows->terms[i].parent == call && rows->terms[i].argument >= 0) {
            is_given[rows->terms[i].argument] = true;
            given_count++;
        }
    }
    begin_row(depth, is_known ? COLOR_ACCENT : COLOR_MISTAKE,
              text_of(rows, rows->terms[call].name).text, info.help);
    if (given_count < info.argument_count || info.takes_any_number) {
        if (ui_button("+ argument", VALUE_WIDTH, 0)) {
            ui_open_menu("defaults");
        }
        if (ui_begin_menu("defaults", false)) {
            offer_defaults(rows, call, &info, is_given);
            ui_end_menu();
        }
        ui_same_line(4);
    } else {
        ui_move_to((struct point){ui_room().x + VALUE_WIDTH + 4, ui_room().y});
    }
    show_socket_menu(rows, (struct socket){rows->field->key, call, -1}, NULL, NAN);
    for (int i = call + 1; i < rows->count; i++) {
        if (rows->terms[i].parent == call && rows->terms[i].argument >= 0) {
            ui_push_id(i);
            show_argument(rows, i, info.arguments[rows->terms[i].argument], depth + 1);
            ui_pop_id();
        }
    }
}

// A number or a name among operators is labelled with the text that leads up to it.
static struct name lead_of(const struct rows *rows, const trn_term *term) {
    enum { LEAD_BYTES = 14 };
    const char *text = rows->field->text;
    size_t first = term->parent >= 0 ? rows->terms[term->parent].span.start : 0;
    size_t start = term->span.start > first + LEAD_BYTES ? term->span.start - LEAD_BYTES : first;
    while (start > first && start < term->span.start && text[start - 1] != ' ') {
        start++;
    }
    struct name lead;
    snprintf(lead.text, sizeof lead.text, "%s%.*s", start > first ? "... " : "",
             (int)(term->span.start - start), text + start);
    return lead;
}

static void show_operands(const struct rows *rows, int parent, int depth) {
    for (int i = parent + 1; i < rows->count; i++) {
        const trn_term *term = &rows->terms[i];
        if (term->parent != parent) {
            continue;
        }
        ui_push_id(i);
        if (term->kind == TRN_TERM_CALL) {
            show_call(rows, i, depth);
        } else {
            begin_row(depth, COLOR_DIM, lead_of(rows, term).text, NULL);
            if (term->kind == TRN_TERM_NUMBER) {
                show_number(rows, (struct socket){rows->field->key, i, -1}, NULL, term->number);
            } else {
                show_name_used(rows, i, NULL);
            }
        }
        ui_pop_id();
    }
}

static void show_field(struct inspector *inspector, struct session *session,
                       const struct layout *layout, const trn_part *field) {
    show_name(inspector, session);
    show_expression(inspector, session, field);
    const struct thumbnail *thumbnail = session_thumbnail(session, field->key);
    ui_push_font(FONT_SMALL);
    if (session_faults(session, field)) {
        ui_paragraph(COLOR_MISTAKE, 0, "%s", session->mistake.message);
    } else if (thumbnail) {
        ui_paragraph(COLOR_DIM, 0, "%.3g to %.3g in view \u00b7 %d %s \u00b7 %.1f ns",
                     thumbnail->low, thumbnail->high, thumbnail->cost.noises,
                     thumbnail->cost.noises == 1 ? "noise" : "noises", thumbnail->cost.nanoseconds);
    } else {
        ui_paragraph(COLOR_DIM, 0, " ");
    }
    ui_pop_font();
    ui_separator();
    struct rows rows = {session, layout, field};
    rows.count = trn_expression_terms(session->outline, field->text, rows.terms, TERM_LIMIT);
    show_operands(&rows, -1, 0);
}

void inspector_show(struct inspector *inspector, struct session *session,
                    const struct layout *layout, struct rect rect) {
    ui_begin_panel("Inspector", rect, COLOR_PANEL, (struct point){PADDING, 10}, PANEL_SCROLLS);
    // What has been typed belongs to the field that it was typed for, whatever is clicked next.
    if (!inspector->is_typing && !inspector->is_naming) {
        inspector->field = session->selected;
    }
    const trn_part *field = outline_field(session->outline, inspector->field.text);
    ui_begin_disabled(!session->outline_is_current);
    if (field) {
        show_field(inspector, session, layout, field);
    } else {
        inspector->is_typing = inspector->is_naming = false;
        ui_paragraph(COLOR_DIM, 0, "Click a field to change it here.");
    }
    ui_end_disabled();
    ui_end_panel();
}
