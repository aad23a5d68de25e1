# The options of varve-traffic, but for those of saves.

include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")

expect(0 "Usage: varve-traffic" --help)
expect(0 "headless.*tick 600 of 600.*p99.*\ncars: 10\nmoving: [0-9]+\n${hash}" --cars 10)
expect(0 "\ncars: 0\nmoving: 0\n${hash}" --headless --cars 0 --ticks 5)
expect(0 "\ncars: 1\nmoving: 1\n${hash}" --headless --cars=1 --ticks=0)
expect(0 "take_census" --headless --cars 1 --ticks 1 --timings)

expect(0 "${hash}" --headless --cars 500 --ticks 30 --seed 7 --threads 1)
string(REGEX MATCH "${hash}" first_hash "${output}")
expect(0 "${first_hash}" --headless --cars 500 --ticks 30 --seed 7 --threads 3)
expect(0 "${first_hash}" --headless --cars 500 --ticks 30 --seed 7
    --script "${CMAKE_CURRENT_LIST_DIR}/../../examples/traffic/city.flecs")
if(HAS_INSPECTOR)
    expect(0 "http://127.0.0.1:[0-9]+/.*${first_hash}"
        --headless --cars 500 --ticks 30 --seed 7 --inspect --port 0)
else()
    expect(1 "no inspector" --headless --cars 1 --inspect --port 0)
endif()
expect(1 "cannot read missing.flecs" --headless --cars 1 --script missing.flecs)

expect(2 "--cars needs a whole number from 0 to [0-9]+, not '-1'" --cars -1)
expect(2 "--cars needs a whole number" --cars 99999999999999999999999)
expect(2 "--ticks needs a whole number.*not '1e3'" --ticks 1e3)
expect(2 "--threads needs a whole number" --threads 100000)
expect(2 "--port needs a whole number from 0 to 65535" --inspect --port 65536)
expect(2 "--port needs --inspect" --port 0)
expect(2 "--seed needs a whole number" --seed)
expect(2 "--screenshot needs the name of a file" --screenshot --headless)
expect(2 "there is no option '--car'" --car 5)

set(picture "${CMAKE_CURRENT_BINARY_DIR}/traffic.png")
file(REMOVE "${picture}")
expect(1 "cannot write" --cars 1 --screenshot "${picture}/no such folder/city.png")
expect("0|1" "no libpng|${first_hash}" --cars 500 --ticks 30 --seed 7 --screenshot "${picture}")
if(NOT output MATCHES "no libpng")
    file(READ "${picture}" header LIMIT 24 HEX)
    if(NOT header MATCHES "^89504e47.*0000064000000384$")
        message(FATAL_ERROR "${picture} is not a PNG of 1600 by 900 pixels")
    endif()
endif()
