# `./dev portability` names this file in CMAKE_PROJECT_varve_INCLUDE.
function(_varve_set_up_portability)
    # The rest is unoptimised, which compiles in a third of the time but has no vector loop.
    target_compile_options(portability_tests PRIVATE -O1)
    # g++ refuses a header that was precompiled at -O0.
    set_target_properties(portability_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

    add_test(NAME portability.traffic
        COMMAND varve-traffic --headless --cars 2000 --ticks 120 --threads 2)
endfunction()
cmake_language(DEFER CALL _varve_set_up_portability)
