// Every compiler extension that Varve uses, each with a standard fallback.
// Define VARVE_STANDARD_CXX to take the fallbacks on any compiler.
#pragma once

#if defined(__GNUC__) && !defined(VARVE_STANDARD_CXX)
#define VARVE_GNU 1
#define VARVE_INLINE [[gnu::always_inline]] inline
#define VARVE_INLINE_LAMBDA __attribute__((always_inline))
#define VARVE_NOINLINE [[gnu::noinline]]
#define VARVE_COLD [[gnu::cold]]
// Writes no memory, so that loads around a call can still be hoisted out of a caller's loop.
#define VARVE_PURE [[gnu::pure]]
#define VARVE_PREFETCH(address) __builtin_prefetch(address)
#define VARVE_ASSUME(fact) ((fact) ? void() : __builtin_unreachable())
#else
#define VARVE_GNU 0
#define VARVE_INLINE inline
#define VARVE_INLINE_LAMBDA
#define VARVE_NOINLINE
#define VARVE_COLD
#define VARVE_PURE
#define VARVE_PREFETCH(address) static_cast<void>(address)
#define VARVE_ASSUME(fact) void()
#endif

// One copy in each executable or shared library, whatever its default visibility.
#if defined(__GNUC__) && !defined(_WIN32)
#define VARVE_MODULE_LOCAL [[gnu::visibility("hidden")]]
#else
#define VARVE_MODULE_LOCAL
#endif

// The enclosing function's name with its template arguments spelled out.
#if VARVE_GNU
#define VARVE_FUNCTION_SIGNATURE \
    std::string_view(__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__ - 1)
#elif defined(_MSC_VER) && !defined(VARVE_STANDARD_CXX)
#define VARVE_FUNCTION_SIGNATURE std::string_view(__FUNCSIG__, sizeof __FUNCSIG__ - 1)
#else
#include <source_location>
#define VARVE_FUNCTION_SIGNATURE std::string_view(std::source_location::current().function_name())
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define VARVE_EXCEPTIONS 1
#else
#define VARVE_EXCEPTIONS 0
#endif

#if VARVE_GNU && (defined(__x86_64__) || defined(__i386__))
#define VARVE_X86 1
#define VARVE_RELAX_CPU() __builtin_ia32_pause()
#else
#define VARVE_X86 0
#define VARVE_RELAX_CPU() void()
#endif

// The vector loop is the user's callback compiled a second time. It never enables FMA, which
// would round differently from the scalar loop. On Windows, g++ spills AVX registers as if the
// stack were aligned for them, and crashes when it is not (GCC bug 54412), so there it keeps to
// SSE.
#if VARVE_X86 && (defined(__clang__) || !defined(_WIN32))
#define VARVE_AVX2_LOOP 1
#define VARVE_CPU_RUNS_VECTOR_LOOP() (__builtin_cpu_init(), __builtin_cpu_supports("avx2") != 0)
#else
#define VARVE_AVX2_LOOP 0
#define VARVE_CPU_RUNS_VECTOR_LOOP() (VARVE_GNU != 0)
#endif

#if VARVE_AVX2_LOOP && !defined(__AVX2__)
#define VARVE_VECTOR_TARGET [[gnu::target("avx2")]]
#else
#define VARVE_VECTOR_TARGET
#endif

// Clang vectorises at -O2 already, and has no attribute for this. A short loop that crosses a cache
// line can take twice as long.
#if VARVE_GNU && !defined(__clang__)
#define VARVE_VECTOR_OPTIMIZE [[gnu::optimize("O3", "align-loops=64")]]
#else
#define VARVE_VECTOR_OPTIMIZE
#endif

#if VARVE_GNU && defined(__OPTIMIZE__)
#define VARVE_HAS_VECTOR_LOOP 1
#else
#define VARVE_HAS_VECTOR_LOOP 0
#endif

// Clang before 16 cannot initialise an aggregate with parentheses, which convert where braces
// refuse.
#if defined(__clang__) && !defined(VARVE_STANDARD_CXX)
#define VARVE_ALLOW_NARROWING(...)                                                             \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++11-narrowing\"") \
        __VA_ARGS__ _Pragma("clang diagnostic pop")
#else
#define VARVE_ALLOW_NARROWING(...) __VA_ARGS__
#endif

#if VARVE_GNU && !defined(__clang__)
#define VARVE_CLEAR_PADDING(pointer) __builtin_clear_padding(pointer)
#endif

#if defined(__SANITIZE_ADDRESS__)
#define VARVE_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define VARVE_ADDRESS_SANITIZER 1
#endif
#endif

#if defined(__SANITIZE_THREAD__)
#define VARVE_THREAD_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define VARVE_THREAD_SANITIZER 1
#endif
#endif

// For a function that reads beside a writer, and discards what it read if they overlapped.
#ifdef VARVE_THREAD_SANITIZER
#define VARVE_RACES_ON_PURPOSE [[gnu::noinline]] __attribute__((no_sanitize("thread")))
#else
#define VARVE_RACES_ON_PURPOSE
#endif
