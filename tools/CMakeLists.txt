varve_add_program(varve
    SOURCE_DIR varve
    PACKAGES CLI11
    LINK varve::io CLI11::CLI11)
