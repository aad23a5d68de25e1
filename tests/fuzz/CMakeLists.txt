# The `sanitize` preset sets VARVE_FUZZ. Elsewhere the target exists only to give editors and
# clang-tidy its flags.
if(TARGET varve::query_text)
    add_executable(fuzz_query query.cpp)
    target_link_libraries(fuzz_query PRIVATE varve::query_text)
    target_include_directories(fuzz_query PRIVATE ..)
    if(VARVE_FUZZ)
        target_link_options(fuzz_query PRIVATE -fsanitize=fuzzer)
        add_test(NAME fuzz.query COMMAND fuzz_query -seed=1 -runs=5000 -verbosity=0
            "${CMAKE_CURRENT_BINARY_DIR}/corpus/query")
    else()
        set_target_properties(fuzz_query PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endif()

if(NOT TARGET varve::io)
    return()
endif()

add_executable(fuzz_saves saves.cpp ../io/game.cpp)
target_link_libraries(fuzz_saves PRIVATE varve::io)
target_include_directories(fuzz_saves PRIVATE .. "${PROJECT_SOURCE_DIR}/modules/io/src")
add_executable(fuzz_script script.cpp)
target_link_libraries(fuzz_script PRIVATE varve::script)
if(NOT VARVE_FUZZ)
    set_target_properties(fuzz_saves fuzz_script PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()
target_link_options(fuzz_saves PRIVATE -fsanitize=fuzzer)

foreach(format binary json)
    set(corpus "${CMAKE_CURRENT_BINARY_DIR}/corpus/${format}")
    add_test(NAME fuzz.${format} COMMAND fuzz_saves -seed=1 -runs=3000 -verbosity=0 "${corpus}")
endforeach()

target_link_options(fuzz_script PRIVATE -fsanitize=fuzzer)
add_test(NAME fuzz.script
    COMMAND fuzz_script -seed=1 -runs=500 -verbosity=0 "${CMAKE_CURRENT_BINARY_DIR}/corpus/script")
