# libterrane-io: world files, maps and exporters. It reaches a world only through the core's public
# API, and borrows no more than the stateless helpers of src/base, so it can be a library apart.
pkg_check_modules(TERRANE_IO_NEEDS REQUIRED IMPORTED_TARGET GLOBAL spng sqlite3 libzstd jansson zlib libutf8proc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(terrane_io STATIC ${sources})
target_include_directories(terrane_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(terrane_io PUBLIC terrane PRIVATE PkgConfig::TERRANE_IO_NEEDS Threads::Threads m)
terrane_embed(terrane_io embedded_legend_font ${TERRANE_FONT})
terrane_embed(terrane_io embedded_luanti_mod ${CMAKE_CURRENT_SOURCE_DIR}/export/luanti_mod.lua)

file(GLOB helpers CONFIGURE_DEPENDS ../base/*.c)
list(FILTER helpers EXCLUDE REGEX "/version\\.c$")
add_library(terrane_helpers STATIC ${helpers})
target_include_directories(terrane_helpers PRIVATE .. ${PROJECT_SOURCE_DIR}/include)

terrane_seal(terrane_io terrane-io terrane_helpers)
target_link_libraries(terrane_io_static PUBLIC terrane_static PRIVATE PkgConfig::TERRANE_IO_NEEDS)
add_library(terrane::io ALIAS terrane_io_static)
