# terrane_view: the window, the renderer and the game that is played in them.
pkg_check_modules(TERRANE_VIEW_NEEDS REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.18 epoxy cglm libutf8proc)

file(GLOB sources CONFIGURE_DEPENDS *.c ../play/*.c)
add_library(terrane_view STATIC ${sources})
target_include_directories(terrane_view PUBLIC ..)
target_link_libraries(terrane_view PUBLIC
                      terrane_io PkgConfig::TERRANE_VIEW_NEEDS Threads::Threads m)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
terrane_embed(terrane_view embedded_shaders ${shaders})
