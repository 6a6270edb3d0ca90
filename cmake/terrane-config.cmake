# find_package(terrane) gives the shared libraries terrane::terrane and terrane::io, and the static
# ones terrane::terrane_static and terrane::io_static. Only the static ones need what is found here.
find_package(Threads QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(TERRANE_CORE_NEEDS QUIET IMPORTED_TARGET yaml-0.1 spng libutf8proc)
    pkg_check_modules(TERRANE_IO_NEEDS QUIET IMPORTED_TARGET spng sqlite3 libzstd jansson zlib libutf8proc)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/terrane-targets.cmake)
