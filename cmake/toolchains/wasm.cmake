# 32-bit WebAssembly with Emscripten, with threads and exceptions, run by Node.
# conda-forge: emscripten. Its em-config must be on the PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT
    OUTPUT_VARIABLE emscripten_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include("${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake")

set(CMAKE_C_FLAGS_INIT "-pthread -fwasm-exceptions")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")

string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT
    # A thread starts only once JavaScript's own is idle, so main() must not run on that one.
    -sPROXY_TO_PTHREAD -sEXIT_RUNTIME
    # The defaults are 16 MiB of memory and 64 KiB of stack.
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -Wno-pthreads-mem-growth -sSTACK_SIZE=1MB
    # Otherwise an unoptimised build captures a stack trace for every exception, which is slow.
    -sASSERTIONS=0
    # The files of the machine, which only Node has. Leave it out for a browser.
    -sNODERAWFS)
