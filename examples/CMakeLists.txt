varve_add_program(varve-swarm SOURCE_DIR swarm LINK varve::core)
varve_add_program(varve-rollback SOURCE_DIR rollback LINK varve::core)

# It fails if its peers disagree, which makes it a test.
if(VARVE_BUILD_TESTS AND NOT VARVE_TEST_SUITES)
    enable_testing()
    add_test(NAME examples.rollback COMMAND varve-rollback)
endif()
