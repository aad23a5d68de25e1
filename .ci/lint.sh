# Formatting and static checks. Sourced by ./dev.

# Sets the arrays cpp_files, python_files and script_files from these paths, or the whole project.
select_files() {
    local path
    for path in "$@"; do
        [[ -e $path ]] || fail "there is no file '$path'."
    done

    cpp_files=()
    python_files=()
    script_files=()
    while IFS= read -r path; do
        [[ $path == /* ]] || path=$PWD/$path
        case $path in
            *.cpp | *.hpp | *.c | *.h) cpp_files+=("$path") ;;
            *.py) python_files+=("$path") ;;
            *.js) script_files+=("$path") ;;
        esac
    done < <(list_files "$@" | sort)
}

list_files() {
    if [[ $# -gt 0 ]]; then
        find "$@" -name node_modules -prune -o -type f -print
        return
    fi
    local folder
    for folder in .ci benchmarks examples include modules src tests tools; do
        if [[ -d $root/$folder ]]; then
            list_files "$root/$folder"
        fi
    done
}

reformat() {
    select_files "$@"
    [[ ${#cpp_files[@]} -eq 0 ]] || clang-format-22 -i "${cpp_files[@]}"
}

# Runs every check, even after one fails, so that one run shows all there is to fix.
lint() {
    select_files "$@"
    local check failed=()
    for check in layering links format types javascript tidy; do
        note "checking $check"
        "check_$check" || failed+=("$check")
    done
    [[ ${#failed[@]} -eq 0 ]] || fail "these checks failed: ${failed[*]}"
}

check_layering() {
    python3 "$root/.ci/check_layering.py" "$root"
}

check_links() {
    python3 "$root/.ci/check_links.py" "$root"
}

check_format() {
    if [[ ${#cpp_files[@]} -gt 0 ]] && ! clang-format-22 --dry-run --Werror "${cpp_files[@]}"; then
        note "run ./dev format to fix the formatting."
        return 1
    fi
}

check_types() {
    [[ ${#python_files[@]} -eq 0 ]] ||
        mypy --strict --config-file "$root/.ci/mypy.ini" --cache-dir "$root/build/mypy" \
            "${python_files[@]}"
}

check_javascript() {
    [[ ${#script_files[@]} -gt 0 ]] || return 0
    install_node_modules
    local tsc=$root/tests/browser/node_modules/.bin/tsc
    "$tsc" --project "$root/modules/inspector" && "$tsc" --project "$root/tests/browser"
}

# Headers are checked through the sources that include them. A source that CMake does not build
# borrows the flags of the nearest one that it does, so it may lack these include paths.
check_tidy() {
    local file sources=()
    for file in "${cpp_files[@]}"; do
        if [[ $file != *.cpp || $file == */compile_fail/* ]]; then
            continue
        elif ! has_entt && grep -q '^#include <entt/' "$file"; then
            note "skipping $file: EnTT is not installed."
        elif ! has_tracy && grep -qE '^#include <(varve/)?tracy' "$file"; then
            note "skipping $file: Tracy is not installed."
        else
            sources+=("$file")
        fi
    done
    [[ ${#sources[@]} -gt 0 ]] || return 0
    precompile_headers || return
    tidy_jobs "${sources[@]}" | xargs -L 1 -P "$(processor_count)" \
        clang-tidy-22 --quiet -p "$root/build/clang" \
        --extra-arg="-I$root/include" --extra-arg="-isystem$entt_prefix/include"
}

# Prints a line of arguments for each run of clang-tidy. Most of a run goes on the headers, so the
# sources of one folder are checked as one file wherever they are compiled as one.
tidy_jobs() {
    local file next
    while [[ $# -gt 0 ]]; do
        file=$1
        shift
        next=${1:-}
        if [[ ${next%/*} == "${file%/*}" ]] && is_compiled_by_folder "$file"; then
            printf '"--extra-arg=-include%s" ' "$file"
        else
            printf '"%s"\n' "$file"
        fi
    done
}

is_compiled_by_folder() {
    case ${1#"$root"/} in
        examples/topics/* | tests/fuzz/* | tests/gdb/* | tests/no_exceptions/* | tests/packaging/* | \
            tests/shared_library/*)
            return 1
            ;;
        examples/* | modules/* | src/* | tests/* | tools/*) return 0 ;;
        *) return 1 ;;
    esac
}

# The compile commands name precompiled system headers, which spare clang-tidy most of its parsing.
precompile_headers() {
    ninja -C "$root/build/clang" -t targets all | grep -o '^[^/:][^:]*\.pch:' | tr -d : |
        xargs --no-run-if-empty ninja -C "$root/build/clang" --quiet
}
