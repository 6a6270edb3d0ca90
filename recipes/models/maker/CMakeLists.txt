# The program that makes the built-in models. `model_maker recipes/models` writes them again.
add_executable(model_maker main.c clay.c buildings.c caves.c nature.c
               ${PROJECT_SOURCE_DIR}/src/base/scalar.c)
target_include_directories(model_maker PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(model_maker PRIVATE m)
add_test(NAME recipe/builtin_models COMMAND model_maker --check ${CMAKE_CURRENT_SOURCE_DIR}/..)
