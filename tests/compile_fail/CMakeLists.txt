# Each file here misuses the API. Its first line, `// error: <text>`, is what the compiler must say.

# Quoted source lines are left out, so that only a diagnostic can supply the text.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    set(no_quotes -fno-diagnostics-show-caret)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
    set(no_quotes -fno-caret-diagnostics)
else()
    message(STATUS "Varve: skipping the compile-fail tests (they need g++ or clang)")
    return()
endif()

set(compile "${CMAKE_CXX_COMPILER}" -std=c++20 ${no_quotes}
    "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/tests"
    "-I${PROJECT_SOURCE_DIR}/modules/reflect/include")

# Parsing the headers would be most of each test. Both compilers find the .gch beside its header.
set(headers "${CMAKE_CURRENT_BINARY_DIR}/headers.hpp")
file(CONFIGURE OUTPUT "${headers}"
    CONTENT "#include <varve/schedule.hpp>\n#include <varve/varve.hpp>\n")
add_test(NAME compile_fail.precompile
    COMMAND ${compile} -x c++-header "${headers}" -o "${headers}.gch")
set_tests_properties(compile_fail.precompile PROPERTIES FIXTURES_SETUP precompiled_headers)
list(APPEND compile -fsyntax-only -include "${headers}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_test(NAME compile_fail.${name}
        COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${compile}" "-DSOURCE=${source}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_error.cmake")
    set_tests_properties(compile_fail.${name} PROPERTIES FIXTURES_REQUIRED precompiled_headers)
endforeach()
