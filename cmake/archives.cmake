# The targets `package`, an archive of all that is installed, and `package_source`.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_PACKAGE_FILE_NAME
    "varve-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "varve-${PROJECT_VERSION}-source")

# CPack matches these against whole paths, in which any name may also come before the checkout.
set(special "([][+.*?^$()|\\\\])")
string(REGEX REPLACE "${special}" "\\\\\\1" source_dir "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "${special}" "\\\\\\1" binary_dir "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source_dir}/(build|\\.git|\\.deps|\\.cache)(/|$)"
    "^${source_dir}/(CMakeUserPresets|compile_commands)\\.json$"
    "^${source_dir}/(.*/)?(__pycache__|\\.mypy_cache|node_modules|_CPack_Packages)(/|$)")
cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${PROJECT_SOURCE_DIR}" builds_around_the_sources)
if(NOT builds_around_the_sources)
    list(APPEND CPACK_SOURCE_IGNORE_FILES "^${binary_dir}(/|$)")
endif()

include(CPack)
