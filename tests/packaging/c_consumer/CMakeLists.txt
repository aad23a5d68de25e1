# A user's project that knows nothing of C++, so varve::c_api must bring the C++ runtime.
cmake_minimum_required(VERSION 3.25)
project(c_consumer LANGUAGES C)

find_package(varve 0.1 REQUIRED COMPONENTS c_api)

add_executable(c_consumer main.c)
target_link_libraries(c_consumer PRIVATE varve::c_api)
