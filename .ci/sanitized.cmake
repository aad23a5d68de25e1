# Under ASan, most of the compile time is the tests' and most of the run time is the core's. So the
# `sanitize` preset, which names this file in CMAKE_PROJECT_varve_INCLUDE, optimises only the core.
include("${CMAKE_CURRENT_LIST_DIR}/precompile.cmake")
cmake_language(DEFER CALL target_compile_options varve_core PRIVATE -O1)

# libFuzzer is guided by these libraries' branches.
set(VARVE_FUZZ ON)
function(_varve_guide_fuzzing)
    foreach(library varve_reflect varve_query_text varve_script varve_io)
        if(TARGET ${library})
            target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
        endif()
    endforeach()
endfunction()
cmake_language(DEFER CALL _varve_guide_fuzzing)

# The failure suite spends as long again in its few helpers.
function(_varve_optimise_test_helpers)
    foreach(helper faults links scene sweep)
        set_source_files_properties(tests/failure/${helper}.cpp DIRECTORY tests
            PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
    endforeach()
endfunction()
cmake_language(DEFER CALL _varve_optimise_test_helpers)
