# terrane_seal(TARGET FILE_NAME [LENDER]) makes TARGET_static, the static library that hosts link.
# It holds TARGET's objects, and what they borrow from the library LENDER, joined into one in which
# only TARGET's own trn_ names are global. So no internal name can clash with a host's.
#
# That takes the linker and objcopy of Linux. Elsewhere TARGET_static is TARGET as it is.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(terrane_seal target file_name)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name}-internal)
        if(NOT "linux" IN_LIST TERRANE_PLATFORM)
            add_library(${target}_static INTERFACE)
            target_link_libraries(${target}_static INTERFACE ${target})
            return()
        endif()
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}_sealed.o)
        list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE lender)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:${target}> -DOUTPUT=${object}
                    -DLINKER=${CMAKE_LINKER} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
                    -DLENDER=${lender} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${target} ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        add_library(${target}_static STATIC ${object})
        set_target_properties(${target}_static PROPERTIES OUTPUT_NAME ${file_name} LINKER_LANGUAGE C)
        target_include_directories(${target}_static INTERFACE
                                   $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    endfunction()
    return()
endif()

execute_process(COMMAND ${NM} --extern-only --defined-only ${ARCHIVE}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " trn_[a-z0-9_]+" keep "${symbols}")
list(TRANSFORM keep REPLACE "^ " "--keep-global-symbol=")
execute_process(COMMAND ${LINKER} -r -o ${OUTPUT}
                        --whole-archive ${ARCHIVE} --no-whole-archive ${LENDER}
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} ${keep} ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
