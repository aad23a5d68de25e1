# Optimising a test suite more than doubles its compile time. These ones mostly call into the core,
# so the `test` preset, which names this file in CMAKE_PROJECT_varve_INCLUDE, leaves their own code
# unoptimised. The other suites and the examples cover the headers' templates at -O2.
function(_varve_leave_suites_unoptimised)
    foreach(suite c_api command history inspector io json observer query_text reflect relation schedule script
            survivors tbb trace world)
        if(TARGET ${suite}_tests)
            target_compile_options(${suite}_tests PRIVATE -O0)
            # g++ refuses a header that was precompiled at -O2.
            set_target_properties(${suite}_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
        endif()
    endforeach()
endfunction()
cmake_language(DEFER CALL _varve_leave_suites_unoptimised)
