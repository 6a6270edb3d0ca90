// What the program asks of the operating system. It shares the libraries' calls for threads and
// files, which are the only headers of theirs that it sees beside the public ones. Each system
// answers the rest with its files in platform/.
#ifndef TERRANE_APP_PLATFORM_H
#define TERRANE_APP_PLATFORM_H

#include "../src/io/platform.h"

// Call this first. It returns the program's arguments in UTF-8, and has the standard streams carry
// their bytes unchanged. NULL when out of memory.
char **platform_start(int *count, char **words);

// Whether standard error is a terminal that understands the usual escape sequences.
bool platform_has_terminal(void);

// From now on, Ctrl-C or a request to end only asks the work to stop. That can take long, as at a
// pipe that nobody reads, so after these many further presses or seconds the program ends at once.
// Files are as safe then as after any kill.
enum { PATIENT_PRESSES = 2, PATIENT_SECONDS = 5 };
void platform_catch_interruptions(void);
bool platform_is_interrupted(void);

// Finds the folder where this system keeps a user's saved worlds, and makes it if need be. It ends
// in a separator. False with errno set.
bool platform_saves_folder(char folder[PATH_BYTES]);

// The moments at which a file's contents and its entry last changed, in the system's finest units.
bool platform_change_times(const char *path, uint64_t times[2]);

// The video drivers that SDL should try for a window, or NULL to leave the choice to it.
const char *platform_video_drivers(void);

// How a user of this system gets OpenGL 3.3.
const char *platform_graphics_advice(void);

// Call this before closing an OpenGL context, for the sake of LeakSanitizer.
void platform_keep_graphics_driver(void);

#endif
