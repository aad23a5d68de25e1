# The options --save and --load of varve-traffic.

include("${CMAKE_CURRENT_LIST_DIR}/expect.cmake")

set(folder "${CMAKE_CURRENT_BINARY_DIR}/traffic_saves")
file(REMOVE_RECURSE "${folder}")
file(MAKE_DIRECTORY "${folder}")
set(city --cars 2000 --seed 7)

# Sets <result> to the lines that tell where a run has ended, whatever the time it took.
function(ending_of result)
    expect(0 "${hash}" ${ARGN})
    string(REGEX MATCHALL "\n(city|ticks|cars|moving|hash): [^\n]*" lines "\n${output}")
    set(${result} "${lines}" PARENT_SCOPE)
endfunction()

function(expect_ending wanted)
    ending_of(ending ${ARGN})
    if(NOT ending STREQUAL wanted)
        message(FATAL_ERROR "'${ARGN}' should end with:${wanted}\nIt ended with:${ending}")
    endif()
endfunction()

ending_of(after_200 ${city} --ticks 200 --threads 1)
ending_of(after_1500 ${city} --ticks 1500 --threads 1)

foreach(file "${folder}/city.varve" "${folder}/city.json")
    ending_of(after_100 ${city} --ticks 100 --threads 2 --save "${file}")
    expect_ending("${after_100}" --load "${file}" --ticks 0)
    expect_ending("${after_200}" --load "${file}" --ticks 100 --threads 1)
    expect_ending("${after_200}" --load "${file}" --ticks 100 --threads 3 ${city})

    # By now trips have ended, so there are free ids and events under way.
    expect(0 "${hash}" --load "${file}" --ticks 1303 --save "${file}")
    expect_ending("${after_1500}" --load "${file}" --ticks 97)
endforeach()

set(file "${folder}/city.varve")
expect(2 "--cars 5 conflicts with .*made with --cars 2000" --load "${file}" --cars 5)
expect(2 "--seed 1 conflicts with .*made with --seed 7" --load "${file}" --seed 1)
expect(2 "--load needs the name of a file" --load)
expect(1 "varve-traffic: [^\n]*gone.varve" --load "${folder}/gone.varve")
expect(1 "^varve-traffic: cannot save .*no such folder" --save "${folder}/gone/city.varve")

file(READ "${folder}/city.json" text)
string(REPLACE "\"Grid\"" "\"Lattice\"" text "${text}")
file(WRITE "${folder}/other.json" "${text}")
expect(1 "cannot load .*it holds no city" --load "${folder}/other.json")
