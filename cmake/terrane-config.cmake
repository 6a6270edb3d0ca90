# find_package(terrane) gives the shared libraries terrane::terrane and terrane::io, and on Linux
# the static ones terrane::terrane_static and terrane::io_static. Only those need what is found here.
find_package(Threads QUIET)
set(TERRANE_NEEDS_ARE_OPTIONAL ON)
include(${CMAKE_CURRENT_LIST_DIR}/needs.cmake)
terrane_find_needs(core ${TERRANE_CORE_NEEDS})
terrane_find_needs(io ${TERRANE_IO_NEEDS})

include(${CMAKE_CURRENT_LIST_DIR}/terrane-targets.cmake)
