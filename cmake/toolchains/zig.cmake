# Cross-compiles for macOS 11 and later with zig, which has the headers of Apple's C library but none
# of its frameworks. macos-arm64.cmake and macos-x86_64.cmake choose the processor.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20)
string(REPLACE arm64 aarch64 zig_processor ${CMAKE_SYSTEM_PROCESSOR})
set(CMAKE_C_COMPILER zig cc -target ${zig_processor}-macos.11.0)
# zig turns both of these on unless it is told not to.
set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool true REQUIRED)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
