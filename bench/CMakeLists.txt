# bench/NAME_bench.c becomes the program NAME_bench. scripts/bench runs them all.
file(GLOB benchmarks CONFIGURE_DEPENDS *_bench.c)
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(FILTER shared EXCLUDE REGEX "_bench\\.c$")

add_library(bench_shared STATIC ${shared})
target_include_directories(bench_shared PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_shared PUBLIC terrane $<TARGET_NAME_IF_EXISTS:terrane_io> m)

foreach(file IN LISTS benchmarks)
    get_filename_component(program ${file} NAME_WE)
    if(program MATCHES "^(view|editor)_bench$" AND NOT TARGET terrane_view)
        continue()
    endif()
    add_executable(${program} ${file})
    target_link_libraries(${program} PRIVATE $<TARGET_NAME_IF_EXISTS:terrane_editor> bench_shared)
endforeach()
