# Builds and tests Varve with other compilers and for other platforms. Sourced by ./dev.

portability_targets=(gcc clang libcxx standard mingw aarch64 wasm)

# The suites that need no library but GoogleTest, which is built for each target.
portable_suites=(portability base type storage world query relation observer history failure schedule
    threads trace concurrent reflect script query_text c_api traffic)

# Installs the target's tools, and sets the array `toolchain` to its arguments for CMake.
prepare_target() {
    local files=$root/cmake/toolchains
    toolchain=(--toolchain "$files/$1.cmake")
    case $1 in
        gcc) toolchain=(-DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++) ;;
        clang | standard)
            install_packages clang-22
            toolchain=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22)
            [[ $1 == clang ]] || toolchain+=(-DCMAKE_{C,CXX}_FLAGS=-DVARVE_STANDARD_CXX)
            ;;
        libcxx) install_packages clang-22 libc++-22-dev libc++abi-22-dev ;;
        mingw)
            install_packages g++-mingw-w64-x86-64-posix wine wine64
            # The overrides keep Wine from offering downloads and adding to the desktop's menus.
            export WINEPREFIX=$root/build/portability/wine WINEDEBUG=-all
            export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
            # A server that ends between two tests can refuse the second.
            mkdir -p "$WINEPREFIX"
            wineserver --persistent
            wineboot --init &>/dev/null
            trap 'wineserver --kill' EXIT
            ;;
        aarch64) install_packages g++-aarch64-linux-gnu qemu-user ;;
        wasm)
            install_emscripten
            PATH=$emscripten_prefix/bin:$PATH
            ;;
    esac
}

build_googletest() {
    local folder=$1/googletest
    [[ ! -d $folder/installed ]] || return 0
    cmake -S "${GOOGLETEST_SOURCE_DIR:-/usr/src/googletest}" -B "$folder" -G Ninja "${toolchain[@]}" \
        -DCMAKE_CXX_STANDARD=20 -DCMAKE_INSTALL_LIBDIR=lib
    cmake --build "$folder"
    cmake --install "$folder" --prefix "$folder/installed"
}

# Runs the rest of the arguments, and adds what they print to the target's log.
logged() {
    note "$target: $1"
    echo "$1" >"$folder/step"
    "${@:2}" &>>"$folder/log"
}

# To be run in a subshell, which ends at the first step that fails.
try_target() {
    local target=$1 folder=$2 suites=("${@:3}") toolchain
    prepare_target "$target"
    logged "building GoogleTest" build_googletest "$folder"
    logged configuring cmake -S "$root" -B "$folder" -G Ninja "${toolchain[@]}" \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_{C,CXX}_FLAGS_DEBUG=-O0 -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
        -DCMAKE_PROJECT_varve_INCLUDE="$root/.ci/portability.cmake" \
        -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,Tracy,simdjson,SDL2,PNG}=ON \
        -DGTest_DIR="$folder/googletest/installed/lib/cmake/GTest" \
        -DVARVE_BUILD_TESTS=ON -DVARVE_BUILD_TOOLS=OFF -DVARVE_INSTALL=OFF \
        -DVARVE_TEST_SUITES="$(IFS=';' && echo "${portable_suites[*]}")"
    logged building cmake --build "$folder" --parallel "$(processor_count)" \
        --target varve-traffic "${suites[@]/%/_tests}"
    logged testing env VARVE_TEST_SAMPLE=1 ctest --test-dir "$folder" --verbose --timeout 1800 \
        --tests-regex "^($(IFS='|' && echo "${suites[*]}")|portability.traffic)\$"
}

# The sum of the numbers in GoogleTest's lines of totals with this word.
count_tests() {
    sed -nE "s/.*\[ +$1 +\] ([0-9]+) tests?[.,].*/\1/p" "$2" | awk '{ sum += $1 } END { print sum + 0 }'
}

find_hash() {
    sed -nE "s/^[0-9]+: $1: ([0-9a-f]{16}).*/\1/p" "$2" | grep . || echo -
}

print_row() {
    printf '%-9s %6s %7s  %-16s  %-16s  %s\n' "$@"
}

portability() {
    local suites=("${portable_suites[@]}")
    if [[ ${1:-} == --quick ]]; then
        suites=(portability)
        shift
    fi
    [[ $# -gt 0 ]] || set -- "${portability_targets[@]}"
    local target
    for target in "$@"; do
        [[ $target != *' '* && " ${portability_targets[*]} " == *" $target "* ]] ||
            fail "there is no target '$target'. The targets are: ${portability_targets[*]}"
    done
    install_packages "${build_packages[@]}" googletest

    local folder log result first_traffic='' traffic rows=() failed=()
    for target in "$@"; do
        folder=$root/build/portability/$target
        log=$folder/log
        mkdir -p "$folder"
        : >"$log"
        echo installing >"$folder/step"
        # As a job, because `set -e` has no effect in a subshell whose status is tested.
        try_target "$target" "$folder" "${suites[@]}" &
        result=ok
        wait $! || result="failed while $(<"$folder/step")"
        traffic=$(find_hash hash "$log")
        if [[ $result == ok && $traffic != "${first_traffic:=$traffic}" ]]; then
            result="failed: another traffic hash"
        fi
        if [[ $result != ok ]]; then
            failed+=("$target")
            tail -n 20 "$log" >&2
            note "$target $result. The whole log is $log"
        fi
        rows+=("$(print_row "$target" "$(count_tests PASSED "$log")" \
            "$(count_tests SKIPPED "$log")" "$(find_hash 'colony hash' "$log")" "$traffic" "$result")")
    done

    print_row target passed skipped "simulation hash" "traffic hash" result
    printf '%s\n' "${rows[@]}"
    [[ ${#failed[@]} -eq 0 ]] || fail "these targets failed: ${failed[*]}"
}
