# The options of varve-survivors. FOLDER is that of its sources.

include("${CMAKE_CURRENT_LIST_DIR}/../traffic/expect.cmake")

expect(0 "Usage: varve-survivors" --help)
expect(0 "running headless.*ticks: 5\n.*${hash}" --ticks=5)

# After a change to the rules or the script, this needs a new recording.
expect(0 "stage: \"won\"\nseconds: 300\n.*${hash}" --headless --replay "${FOLDER}/demo.replay")

expect(0 "${hash}" --headless --replay "${FOLDER}/demo.replay" --ticks 700 --record survivors.replay)
string(REGEX MATCH "${hash}" first_hash "${output}")
expect(0 "ticks: 700\n.*${first_hash}" --headless --replay survivors.replay --threads 2)
if(EXISTS survivors.varve)
    message(FATAL_ERROR "A replay should not write the player's save.")
endif()

file(WRITE survivors.replay "survivors seed 1\n5 left\n1 jump\n")
expect(1 "survivors.replay:3: there is no key 'jump'" --replay survivors.replay)
file(REMOVE survivors.replay)
expect(1 "cannot read 'survivors.replay': No such file" --replay survivors.replay)
expect(1 "cannot read '.': Is a directory" --replay .)
expect(1 "cannot read missing.flecs" --script missing.flecs)
expect(1 "cannot write 'missing/game'" --record missing/game)
expect(1 "cannot write 'missing/game.png'" --screenshot missing/game.png)

expect(2 "--ticks needs a whole number" --ticks 1e3)
expect(2 "--threads needs a whole number from 0 to 1024" --threads -1)
expect(2 "--record needs the name of a file" --record --headless)
expect(2 "--seed conflicts with --replay" --seed 1 --replay any)
expect(2 "--port needs --inspect" --port 0)
expect(2 "there is no option '--fast'" --fast)
