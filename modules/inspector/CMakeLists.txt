if(NOT UNIX)
    message(STATUS "Varve: skipping varve::inspector (it needs POSIX sockets)")
    return()
endif()

varve_add_library(inspector
    SOURCE_DIR src
    INCLUDE_DIR include
    PACKAGES httplib simdjson
    LINK varve::query_text)
if(NOT TARGET varve_inspector)
    return()
endif()
target_link_libraries(varve_inspector PRIVATE httplib::httplib simdjson::simdjson)

# The page becomes a table of strings, which src/http/page.cpp includes. That happens while
# configuring, so that the table exists for editors and clang-tidy too.
file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
set(table "")
foreach(file IN LISTS page)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    string(APPEND table "{\"/${name}\", R\"varve_page(${text})varve_page\"},\n")
endforeach()
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(WRITE "${generated}/page_files.new" "${table}")
file(COPY_FILE "${generated}/page_files.new" "${generated}/page_files.inc" ONLY_IF_DIFFERENT)
target_include_directories(varve_inspector PRIVATE "${generated}")
