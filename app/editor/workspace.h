// The state of an open editor, which workspace.c shows and editor.c advances.
#ifndef TERRANE_EDITOR_WORKSPACE_H
#define TERRANE_EDITOR_WORKSPACE_H

#include "editor/panels/panels.h"

enum editor_command { NO_COMMAND, SAVE, SAVE_AS, OPEN, UNDO, REDO, CLOSE };

struct editor {
    struct session session;
    struct window *window;
    struct screen *screen;
    int frames_owed;
    enum editor_command command; // to be obeyed once the frame's edits are in the document
    char title[200];
    int opened_count;

    bool shows_scene, shows_text;
    float split; // the share of the height that the map has
    struct map_panel map;
    struct scene_panel scene;
    struct curves_panel curves;
    struct climate_panel climate;
    struct graph_panel graph;
    struct inspector inspector;
    struct text_panel text;
    struct files_panel files;
};

// Shows the bars and every panel, for one frame.
void workspace_show(struct editor *editor, struct rect rect);

#endif
