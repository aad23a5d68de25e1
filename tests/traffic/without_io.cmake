# varve-traffic as it is built where there is no varve::io.

include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")

expect(0 "${hash}" --cars 10 --ticks 5)
expect(1 "^varve-traffic: cannot save 'city.varve': this build has no varve::io" --save city.varve)
expect(1 "^varve-traffic: cannot load 'city.varve': this build has no varve::io" --load city.varve)
