# This machine, with clang 22 and libc++.
# Debian: clang-22, libc++-22-dev and libc++abi-22-dev.
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
# Debian 12 pairs these headers with the shared library of libc++ 19, which lacks symbols that they
# need. Its static library is of version 22.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static-libstdc++)
