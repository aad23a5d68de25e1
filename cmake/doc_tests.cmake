# varve_add_doc_tests(<page>)
#
# Builds each ```cpp block of a Markdown page that contains `int main`, and runs it as the test
# docs.<page>.<n>. Compiler messages point at the page.
function(varve_add_doc_tests page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
    cmake_path(GET page STEM page_name)
    file(READ "${page}" text)

    # The text is cut by offsets, because CMake's lists cannot hold C++'s semicolons and brackets.
    set(opening "```cpp\n")
    string(LENGTH "${opening}" opening_length)
    set(rest "${text}")
    set(count 0)
    string(FIND "${rest}" "${opening}" start)
    while(start GREATER_EQUAL 0)
        math(EXPR start "${start} + ${opening_length}")
        string(SUBSTRING "${rest}" ${start} -1 rest)
        string(FIND "${rest}" "```" length)
        string(SUBSTRING "${rest}" 0 ${length} code)
        if(code MATCHES "int main")
            math(EXPR count "${count} + 1")
            _varve_line_of_suffix(line "${text}" "${rest}")
            _varve_add_doc_test(docs.${page_name}.${count} "#line ${line} \"${page}\"\n${code}")
        endif()
        string(FIND "${rest}" "${opening}" start)
    endwhile()
endfunction()

# Sets <result> to the number of the line of <text> on which <suffix> begins.
function(_varve_line_of_suffix result text suffix)
    string(REGEX REPLACE "[^\n]+" "" all_breaks "${text}")
    string(REGEX REPLACE "[^\n]+" "" later_breaks "${suffix}")
    string(LENGTH "${all_breaks}" all)
    string(LENGTH "${later_breaks}" later)
    math(EXPR line "${all} - ${later} + 1")
    set(${result} ${line} PARENT_SCOPE)
endfunction()

function(_varve_add_doc_test name code)
    string(MAKE_C_IDENTIFIER "${name}" target)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/docs/${target}.cpp")
    # An unchanged block keeps its timestamp, so editing the prose recompiles nothing.
    file(WRITE "${source}.new" "${code}")
    file(COPY_FILE "${source}.new" "${source}" ONLY_IF_DIFFERENT)

    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE varve::core)
    if(NOT MSVC)
        # A snippet may name a result only to show its type, and its assertions are the test.
        target_compile_options(${target} PRIVATE -Wno-unused -Wno-unused-parameter -UNDEBUG)
    endif()
    add_test(NAME ${name} COMMAND ${target})
endfunction()
