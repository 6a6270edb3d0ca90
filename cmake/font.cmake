# The one font of legends, the game and the editor. It is embedded, so only the build needs it.
find_file(TERRANE_FONT DejaVuSansMono.ttf
          PATHS /usr/share/fonts/truetype/dejavu ~/Library/Fonts PATH_SUFFIXES share/fonts/TTF
          NO_CMAKE_FIND_ROOT_PATH DOC "DejaVu Sans Mono")
if(NOT TERRANE_FONT)
    message(FATAL_ERROR "Install fonts-dejavu-core, or set TERRANE_FONT to DejaVuSansMono.ttf")
endif()
