# What each part of Varve needs, and how to install it. Sourced by ./dev.

build_packages=(g++ cmake ninja-build)
module_packages=(libzstd-dev libxxhash-dev libsimdjson-dev libcli11-dev) # For saves.
module_packages+=(libcpp-httplib-dev pkgconf)                           # For the inspector.
example_packages=(libsdl2-dev libpng-dev) # Optional: the window and --screenshot.
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libtbb-dev gdb)
browser_packages=(chromium)
bench_packages=(python3 python3-matplotlib)
docs_packages=(doxygen doxygen-awesome-css python3)
lint_packages=(clang-22 clang-format-22 clang-tidy-22 python3 mypy python3-typeshed)
ci_packages=(ccache git libclang-rt-22-dev)

entt_prefix=$root/.deps/entt
tracy_prefix=$root/.deps/tracy
emscripten_prefix=$root/.deps/emscripten

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        note "there is no apt-get here; assuming that you have the equivalents of: $*"
        return
    fi

    local package missing=()
    for package in "$@"; do
        if ! is_installed "$package" && [[ " ${missing[*]} " != *" $package "* ]]; then
            missing+=("$package")
        fi
    done
    if [[ ${#missing[@]} -eq 0 ]]; then
        return
    fi

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if [[ $EUID -ne 0 ]]; then
        command -v sudo >/dev/null ||
            fail "packages are missing and there is no sudo. As root: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    note "installing ${missing[*]}"
    "${apt[@]}" update >&2 || note "apt-get update failed; trying the package lists already here."
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2 ||
        fail "cannot install ${missing[*]}. Install them yourself, then try again."
}

has_entt() {
    [[ -f $entt_prefix/include/entt/entt.hpp ]]
}

# EnTT is only a peer in the benchmarks, so going without it is not an error.
install_entt() {
    if has_entt; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        note "EnTT 3.16 is installed with micromamba, which is not on the PATH."
        note "The benchmarks will run without EnTT until you install micromamba."
        return
    fi
    note "installing EnTT 3.16 into $entt_prefix"
    micromamba create --yes --quiet --prefix "$entt_prefix" \
        --override-channels --channel conda-forge entt=3.16 >&2 ||
        note "micromamba could not install EnTT. The benchmarks will run without it."
}

has_tracy() {
    [[ -f $tracy_prefix/include/tracy/tracy/TracyC.h ]]
}

# Only the optional varve::tracy needs it.
install_tracy() {
    if has_tracy; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        note "Tracy's client is installed with micromamba, which is not on the PATH."
        note "varve::tracy will be skipped until you install micromamba."
        return
    fi
    note "installing Tracy's client into $tracy_prefix"
    micromamba create --yes --quiet --prefix "$tracy_prefix" \
        --override-channels --channel conda-forge tracy-profiler-client=0.13 >&2 ||
        note "micromamba could not install Tracy's client. varve::tracy will be skipped."
}

# Debian's Emscripten is too old for C++20. This one brings its own clang and Node.
install_emscripten() {
    if [[ -x $emscripten_prefix/bin/emcc ]]; then
        return
    fi
    command -v micromamba >/dev/null ||
        fail "Emscripten is installed with micromamba, which is not on the PATH."
    note "installing Emscripten 4.0 into $emscripten_prefix"
    micromamba create --yes --quiet --prefix "$emscripten_prefix" \
        --override-channels --channel conda-forge emscripten=4.0 >&2 ||
        fail "micromamba could not install Emscripten."
}

# TypeScript and Playwright, at the versions of tests/browser/package-lock.json.
install_node_modules() {
    command -v npm >/dev/null || install_packages nodejs npm
    local folder=$root/tests/browser
    if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
        note "installing TypeScript and Playwright into $folder/node_modules"
        npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund >&2 ||
            fail "npm cannot install the packages of tests/browser."
    fi
}

# Debian's matplotlib is invisible to a python3 that comes from pyenv, conda or a virtualenv.
plotting_python() {
    local python
    for python in python3 /usr/bin/python3; do
        if "$python" -c 'import matplotlib' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo python3
}
