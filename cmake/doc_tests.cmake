# varve_add_doc_tests(<page>...)
#
# Builds the programs of these Markdown pages and runs each as the test docs.<page>.<n>. The target
# docs_tests builds them all.
#
# Nearly all of a short program's cost is Varve's headers and the link. So they are unoptimised,
# share a precompiled header, and where they can, share one executable.

include("${CMAKE_CURRENT_LIST_DIR}/doc_pages.cmake")

function(varve_add_doc_tests)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/docs")
    add_custom_target(docs_tests)
    add_executable(docs_shared)
    _varve_configure_doc_target(docs_shared cpp varve::core)

    set(shared "")
    foreach(page IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
        varve_read_doc_page("${page}" programs script)
        foreach(program IN LISTS programs)
            _varve_add_doc_program(${program})
        endforeach()
        if(script MATCHES "[^\n]" AND TARGET varve)
            cmake_path(GET page STEM stem)
            _varve_write_if_changed("${folder}/${stem}.flecs" "${script}")
            add_test(NAME docs.${stem}.flecs COMMAND varve check "${folder}/${stem}.flecs")
            add_dependencies(docs_tests varve)
        endif()
    endforeach()
    _varve_share_doc_programs(${shared})
endfunction()

# Makes the program's own executable, or appends it to `shared`. It is skipped if it needs a module
# that is not built.
function(_varve_add_doc_program program)
    foreach(field language includes head body output alone)
        get_property(${field} GLOBAL PROPERTY ${program}.${field})
    endforeach()
    _varve_doc_modules(modules "${includes}")
    foreach(module IN LISTS modules)
        if(NOT TARGET ${module})
            return()
        endif()
    endforeach()
    if(language STREQUAL "c" AND NOT (CMAKE_C_COMPILER_LOADED AND TARGET varve::io))
        return()
    endif()
    # The name of a declared type is known to its whole executable, so modules' programs cannot share.
    if(NOT modules AND NOT alone AND NOT output AND language STREQUAL "cpp")
        set(shared ${shared} ${program} PARENT_SCOPE)
        return()
    endif()

    string(MAKE_C_IDENTIFIER ${program} target)
    set(source "${folder}/${target}.${language}")
    _varve_write_if_changed("${source}" "${includes}${head}int main(void) {\n${body}}\n")
    if("varve::tracy" IN_LIST modules)
        # Tracy's client would announce itself to the network, so this is only compiled.
        add_library(${target} OBJECT "${source}")
    elseif(output)
        add_executable(${target} "${source}")
        _varve_write_if_changed("${folder}/${target}.txt" "${output}")
        add_test(NAME ${program}
            COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${target}>"
                "-DEXPECTED=${folder}/${target}.txt"
                -P "${PROJECT_SOURCE_DIR}/examples/topics/check_output.cmake")
    else()
        add_executable(${target} "${source}")
        add_test(NAME ${program} COMMAND ${target})
    endif()
    _varve_configure_doc_target(${target} ${language} varve::core ${modules})
endfunction()

# Sets <result> to the targets of the modules whose headers are in <includes>.
function(_varve_doc_modules result includes)
    set(modules "")
    string(REGEX MATCHALL "varve/[^>]+" headers "${includes}")
    foreach(header IN LISTS headers)
        file(GLOB found RELATIVE "${PROJECT_SOURCE_DIR}/modules"
            "${PROJECT_SOURCE_DIR}/modules/*/include/${header}")
        list(TRANSFORM found REPLACE "^([^/]+)/.+" "varve::\\1")
        list(APPEND modules ${found})
    endforeach()
    set(${result} "${modules}" PARENT_SCOPE)
endfunction()

# Fills docs_shared, which runs the program that its argument names. Each has a namespace, in a file
# with those that include the same headers of Varve, so that one which lacks a header still fails.
function(_varve_share_doc_programs)
    set(files main)
    set(calls "")
    foreach(program IN LISTS ARGN)
        foreach(field includes head body)
            get_property(${field} GLOBAL PROPERTY ${program}.${field})
        endforeach()
        string(REGEX MATCHALL "varve/[^.]+" headers "${includes}")
        list(SORT headers)
        string(MAKE_C_IDENTIFIER "with_${headers}" file)
        list(APPEND files ${file})

        string(MAKE_C_IDENTIFIER ${program} space)
        string(APPEND text_of_${file}
            "${includes}namespace ${space} {\n${head}int run() {\n${body}return 0;\n}\n}\n")
        string(APPEND text_of_main "namespace ${space} { int run(); }\n")
        string(APPEND calls "if (name == \"${program}\") { return ${space}::run(); }\n")
        add_test(NAME ${program} COMMAND docs_shared ${program})
    endforeach()
    string(APPEND text_of_main "#include <string_view>\nint main(int argc, char** argv) {\n"
        "const std::string_view name = argv[argc - 1];\n${calls}return 2;\n}\n")

    list(REMOVE_DUPLICATES files)
    foreach(file IN LISTS files)
        _varve_write_if_changed("${folder}/${file}.cpp" "${text_of_${file}}")
        target_sources(docs_shared PRIVATE "${folder}/${file}.cpp")
    endforeach()
endfunction()

# _varve_configure_doc_target(<target> <language> <library>...)
function(_varve_configure_doc_target target language)
    add_dependencies(docs_tests ${target})
    target_link_libraries(${target} PRIVATE ${ARGN})
    if(NOT MSVC)
        # A snippet may name a result only to show its type, and its assertions are the test.
        target_compile_options(${target}
            PRIVATE -O0 -UNDEBUG -Wno-unused -Wno-unused-parameter -Wno-unused-result)
    endif()
    if(language STREQUAL "c")
        set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    elseif(target STREQUAL "docs_shared")
        target_precompile_headers(${target} PRIVATE <varve/varve.hpp>)
    else()
        target_precompile_headers(${target} REUSE_FROM docs_shared)
    endif()
endfunction()

# An unchanged file keeps its timestamp, so it is not compiled again.
function(_varve_write_if_changed file text)
    file(WRITE "${file}.new" "${text}")
    file(COPY_FILE "${file}.new" "${file}" ONLY_IF_DIFFERENT)
endfunction()
