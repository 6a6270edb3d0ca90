// The editor's colours, as 0xRRGGBBAA, and its sizes in the window's units.
#ifndef TERRANE_EDITOR_THEME_H
#define TERRANE_EDITOR_THEME_H

#define COLOR_GAP 0x101216ffU
#define COLOR_WELL 0x16191effU
#define COLOR_PANEL 0x1e2228ffU
#define COLOR_CONTROL 0x2b3039ffU
#define COLOR_HOVERED 0x39404bffU
#define COLOR_LINE 0x4a525fffU
#define COLOR_DIM 0x939cabffU
#define COLOR_TEXT 0xe2e6ecffU
#define COLOR_WHITE 0xffffffffU
#define COLOR_ACCENT 0x62b8e8ffU
#define COLOR_CHOSEN 0x2c5570ffU
#define COLOR_WARM 0xecb866ffU
#define COLOR_GREEN 0x93cc8affU
#define COLOR_MISTAKE 0xff8a80ffU
#define COLOR_MISTAKE_BACK 0x54262affU

#define WITH_ALPHA(color, alpha) (((color)&0xffffff00U) | (unsigned)(alpha))

enum { BAR_HEIGHT = 38, CONTROL_HEIGHT = 24, PADDING = 12 };

#endif
