# terrane_editor: model/ needs no window, screen/ puts Dear ImGui in one, and panels/ join the two.
pkg_check_modules(TERRANE_EDITOR_NEEDS REQUIRED IMPORTED_TARGET GLOBAL imgui)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(terrane_editor STATIC ${sources})
target_compile_features(terrane_editor PRIVATE cxx_std_11)
target_link_libraries(terrane_editor PUBLIC terrane_view PRIVATE PkgConfig::TERRANE_EDITOR_NEEDS)
terrane_embed(terrane_editor embedded_editor_font ${TERRANE_FONT})
