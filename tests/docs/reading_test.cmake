# cmake -P reading_test.cmake
#
# No block of code in a page is passed over: it joins a program, or is refused.
cmake_minimum_required(VERSION 3.25)
set(PROJECT_SOURCE_DIR "${CMAKE_CURRENT_LIST_DIR}/../..")

# With -DPAGE=<file>, this prints the statements of that page's programs.
if(PAGE)
    include("${PROJECT_SOURCE_DIR}/cmake/doc_pages.cmake")
    varve_read_doc_page("${PAGE}" programs script)
    foreach(program IN LISTS programs)
        get_property(body GLOBAL PROPERTY ${program}.body)
        message(NOTICE "${body}")
    endforeach()
    return()
endif()

function(expect text wanted)
    file(WRITE reading_test.md "${text}")
    execute_process(
        COMMAND "${CMAKE_COMMAND}" -DPAGE=reading_test.md -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        ERROR_VARIABLE said)
    file(REMOVE reading_test.md)
    string(REGEX REPLACE "[ \n]+" " " said "${said}")
    string(FIND "${said}" "${wanted}" position)
    if(position LESS 0)
        message(SEND_ERROR "Expected '${wanted}' of:\n${text}\nbut got: ${said}")
    endif()
endfunction()

set(program "```cpp\nint main() {\n}\n```\n")
expect("${program}```cpp\na[0] = '\\n';\n```\n" "#line 6 \"reading_test.md\" a[0] = '\\n';")
expect("${program}- An item\n\n  ```cpp\n  indented();\n  ```\n" "indented();")
expect("${program}<!-- cpp\nhidden();\n-->\n" "hidden();")
expect("${program}<!-- compile column 2 -->\n| `a()` | `b()` | `c()` |\n" "if (false) { b(); }")

expect("```cpp\nlonely();\n```\n" "reading_test.md:2: this block has no program to continue")
expect("${program}```c++\nf();\n```\n" "mark it as cpp or c")
expect("${program}```c\nf();\n```\n" "in another language")
expect("${program}```cpp\nf();\n" "has no closing")
expect("```cpp\nint main(int argc, char** argv) {\n}\n```\n" "takes no arguments")
expect("```cpp\nint main() {\n    return 0;\n}\n```\n```cpp\nf();\n```\n" "would never run")
expect("<!-- from LICENSE -->\n```cpp\nabsent();\n```\n" "is not in LICENSE")
