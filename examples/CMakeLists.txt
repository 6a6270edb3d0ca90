# The examples, as a project of their own against an installed Terrane, or within its tree.
cmake_minimum_required(VERSION 3.21)
project(terrane_examples C)

if(NOT TARGET terrane::terrane)
    find_package(terrane REQUIRED)
endif()
find_package(Threads REQUIRED)

foreach(name heightmap streaming job_system)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE terrane::terrane Threads::Threads)
endforeach()

if(TARGET terrane::io)
    add_executable(edits edits.c)
    target_link_libraries(edits PRIVATE terrane::io)
endif()

# These two use POSIX sockets.
if(TARGET terrane::io AND UNIX)
    foreach(name server client)
        add_executable(${name} ${name}.c)
        target_link_libraries(${name} PRIVATE terrane::io)
    endforeach()
endif()
