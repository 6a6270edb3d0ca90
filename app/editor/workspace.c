// Where each panel lies in the window, and the bars between them.
#include "editor/workspace.h"

#include <SDL.h>

enum { SIDE_WIDTH = 288, INSPECTOR_WIDTH = 304, STATUS_HEIGHT = 28 };

static void show_command(struct editor *editor, const char *label, enum editor_command command,
                         bool is_possible, const char *keys) {
    ui_same_line(4);
    ui_begin_disabled(!is_possible);
    editor->command = ui_button(label, 0, COLOR_CONTROL) ? command : editor->command;
    ui_end_disabled();
    tip(keys);
}

static void show_top_bar(struct editor *editor, struct rect rect) {
    struct session *session = &editor->session;
    begin_bar("Top bar", rect);
    files_show_menu(&editor->files, session);
    show_command(editor, "Save", SAVE, true, "Ctrl+S");
    show_command(editor, "Undo", UNDO, document_can_undo(session->document), "Ctrl+Z");
    show_command(editor, "Redo", REDO, document_can_redo(session->document), "Ctrl+Shift+Z");
    ui_move_to(
        (struct point){SIDE_WIDTH + PADDING + 1, rect.y + (BAR_HEIGHT - CONTROL_HEIGHT) / 2.0f});
    ui_push_font(FONT_BOLD);
    ui_label(COLOR_TEXT, "%s", session->name);
    ui_pop_font();
    if (document_is_modified(session->document)) {
        ui_same_line(8);
        ui_label(COLOR_WARM, "unsaved");
    }
    files_show_conflict(&editor->files, session);
    ui_move_to(
        (struct point){rect.width - PADDING - 72, rect.y + (BAR_HEIGHT - CONTROL_HEIGHT) / 2.0f});
    editor->shows_scene ^=
        ui_button("3D view", 72, editor->shows_scene ? COLOR_CHOSEN : COLOR_CONTROL);
    ui_end_panel();
}

static void show_status(struct editor *editor, struct rect rect) {
    begin_bar("Status", rect);
    if (editor->map.has_cursor) {
        map_panel_show_cursor(&editor->map, &editor->session);
    }
    if (editor->session.notice[0]) {
        ui_label(COLOR_WARM, "%s", editor->session.notice);
    } else if (!editor->map.has_cursor) {
        ui_label(COLOR_DIM, "Drag to move, and scroll to zoom. Click the map to go there in 3D. "
                            "Right-click the graph to add a field.");
    }
    ui_end_panel();
}

static void show_side_bar(struct editor *editor, struct rect rect) {
    ui_begin_panel("Side bar", rect, COLOR_PANEL, (struct point){PADDING, 7}, PANEL_SCROLLS);
    parameters_show(&editor->session);
    curves_show(&editor->curves, &editor->session);
    climate_show(&editor->climate, &editor->session);
    ui_end_panel();
}

static void show_mistake(struct editor *editor) {
    const trn_error *mistake = &editor->session.mistake;
    char label[sizeof mistake->message + 48];
    snprintf(label, sizeof label, "Line %d: %s###mistake", SDL_max(mistake->line, 1),
             mistake->message);
    ui_same_line(16);
    float wanted = text_size(FONT_PLAIN, label, (int)(strrchr(label, '#') - 2 - label)).x + 16;
    float width = fminf(wanted, ui_room().width - 40);
    if (ui_button(label, width, COLOR_MISTAKE_BACK)) {
        editor->shows_text = true;
        editor->text.line_to_reveal = mistake->line;
    }
    tip(width < wanted ? mistake->message : NULL);
}

// The bar's free part is a handle that shares out the height.
static void show_tabs(struct editor *editor, struct rect rect, float whole_height) {
    struct session *session = &editor->session;
    begin_bar("Tabs", rect);
    editor->shows_text &= !ui_button("Fields", 60, editor->shows_text ? 0 : COLOR_CHOSEN);
    ui_same_line(2);
    editor->shows_text |= ui_button("Text", 60, editor->shows_text ? COLOR_CHOSEN : 0);
    if (!editor->shows_text) {
        ui_same_line(16);
        ui_begin_disabled(!session->outline_is_current);
        if (begin_dropdown("##add", "Add", 0)) {
            menu_add_field(session, NULL);
            ui_end_menu();
        }
        ui_end_disabled();
        ui_same_line(4);
        editor->graph.is_fitted |= ui_button("Fit", 0, COLOR_CONTROL);
    }
    if (session->mistake.status != TRN_OK) {
        show_mistake(editor);
    }
    ui_same_line(8);
    struct rect handle = {ui_room().x, rect.y, rect.x + rect.width - ui_room().x, rect.height};
    struct grip grip = ui_grip("split", handle);
    editor->split = (float)clamp(editor->split + grip.moved.y / whole_height, 0.15, 0.88);
    for (int i = -1; i <= 1; i++) {
        draw_box((struct rect){rect.x + rect.width - 34, rect_middle(rect).y + 4 * (float)i, 20, 1},
                 grip.is_hovered || grip.is_held ? COLOR_TEXT : COLOR_LINE, 0);
    }
    ui_end_panel();
}

void workspace_show(struct editor *editor, struct rect rect) {
    struct session *session = &editor->session;
    show_top_bar(editor, cut_top(&rect, BAR_HEIGHT));
    struct rect status = cut_bottom(&rect, STATUS_HEIGHT);
    show_side_bar(editor, cut_left(&rect, SIDE_WIDTH));

    float whole_height = rect.height;
    struct rect views = cut_top(&rect, floorf(whole_height * editor->split));
    editor->scene.size = (struct point){0, 0};
    if (editor->shows_scene) {
        scene_panel_show(&editor->scene, session, cut_right(&views, floorf(views.width / 2)),
                         window_scale(editor->window));
    }
    map_panel_show(&editor->map, session, &editor->scene, views);

    show_tabs(editor, cut_top(&rect, BAR_HEIGHT), whole_height);
    editor->text.is_active = false;
    if (editor->shows_text) {
        text_show(&editor->text, session, rect);
    } else {
        struct rect inspector = cut_right(&rect, INSPECTOR_WIDTH);
        graph_show(&editor->graph, session, &editor->map, rect);
        inspector_show(&editor->inspector, session, &editor->graph.layout, inspector);
    }
    show_status(editor, status);
    files_show_dialog(&editor->files, session);
}
