# libterrane-io: world files, maps and exporters. It reaches a world only through the core's public
# API, and borrows no more than the stateless helpers of src/base, so it can be a library apart.
pkg_check_modules(TERRANE_IO_NEEDS REQUIRED IMPORTED_TARGET GLOBAL spng sqlite3 libzstd jansson zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(terrane_io STATIC ${sources})
add_library(terrane::io ALIAS terrane_io)
set_target_properties(terrane_io PROPERTIES OUTPUT_NAME terrane-io EXPORT_NAME io)
target_include_directories(terrane_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(terrane_io PUBLIC terrane PRIVATE PkgConfig::TERRANE_IO_NEEDS Threads::Threads m)
