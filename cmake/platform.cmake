# What differs between operating systems in the build. TERRANE_PLATFORM names the files that a
# system takes from each folder called platform/.
if(WIN32)
    set(TERRANE_PLATFORM windows)
elseif(APPLE)
    set(TERRANE_PLATFORM posix macos)
elseif(EMSCRIPTEN)
    set(TERRANE_PLATFORM wasm)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(TERRANE_PLATFORM posix linux)
else()
    message(FATAL_ERROR "Terrane has no platform files for ${CMAKE_SYSTEM_NAME}")
endif()

# Drops the files of other systems from a list of sources.
function(terrane_choose_platform list)
    set(ours ${${list}})
    list(JOIN TERRANE_PLATFORM | names)
    list(FILTER ours INCLUDE REGEX "/platform/(${names})\\.c$")
    list(FILTER ${list} EXCLUDE REGEX "/platform/[^/]*$")
    set(${list} ${${list}} ${ours} PARENT_SCOPE)
endfunction()

# Only the public functions are marked for export, and only while their own library is compiled.
if(WIN32)
    set(TERRANE_EXPORT "TRN_EXPORT=__declspec(dllexport)")
else()
    set(TERRANE_EXPORT "TRN_EXPORT=__attribute__((visibility(\"default\")))")
endif()

if(WIN32)
    # Windows 10, with the printf of the C standard. Dependencies are taken to be static, which
    # works with DLLs too.
    add_compile_definitions(_WIN32_WINNT=0x0a00 __USE_MINGW_ANSI_STDIO=1 _POSIX_THREAD_SAFE_FUNCTIONS
                            SDL_MAIN_HANDLED SPNG_STATIC UTF8PROC_STATIC YAML_DECLARE_STATIC)
    add_compile_options(
        "$<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/src/base/platform/windows_libc.h>")
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        # gcc holds formats to Microsoft's old printf, and it does not align the stack for AVX here.
        add_compile_options(-Wno-format -Wa,-muse-unaligned-vector-move)
    endif()
    # The compiler's own libraries are linked in, and the main thread gets the stack of the others.
    add_link_options(-static LINKER:--stack,8388608)
endif()
