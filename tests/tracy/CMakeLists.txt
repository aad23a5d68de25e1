# Tracy's client announces itself to the whole network as soon as it is loaded, and only a rebuild
# of it can stop that. So the suite runs the adapter on a mock, and nothing runs the real client.
if(NOT TARGET varve::tracy)
    return()
endif()

get_target_property(adapter_sources varve_tracy SOURCES)
varve_add_gtest_suite(tracy SOURCES tracy_test.cpp ${adapter_sources})
target_include_directories(tracy_tests SYSTEM
    PRIVATE "$<TARGET_PROPERTY:varve_tracy,INCLUDE_DIRECTORIES>")
target_compile_definitions(tracy_tests PRIVATE TRACY_ENABLE)

# Linking shows that the real client has the functions that the adapter calls.
add_executable(tracy_links ../packaging/consumer/with_tracy.cpp)
target_link_libraries(tracy_links PRIVATE varve::tracy)
