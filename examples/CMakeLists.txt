varve_add_program(varve-swarm SOURCE_DIR swarm LINK varve::core)
