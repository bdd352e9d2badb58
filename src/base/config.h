/* Compiler settings that every file needs, so every file includes this one before it defines a function. */
#ifndef PERCEPTION_BASE_CONFIG_H
#define PERCEPTION_BASE_CONFIG_H

#include <float.h>

/* Builds that would give other bits. These tests come before GCC's pragma, which can redefine their macros. */
#if defined(_M_FP_FAST)
#error "perception's exact predicates need IEEE arithmetic: compile it with /fp:precise, not /fp:fast"
#elif defined(__FAST_MATH__)
#error                                                                                                                 \
    "perception's exact predicates need IEEE arithmetic: compile it without -ffast-math or -Ofast (clang-cl: /fp:precise)"
#elif (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(__ASSOCIATIVE_MATH__) ||                      \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "perception's exact predicates need IEEE arithmetic: compile it with -fno-fast-math after your other flags"
#elif defined(_M_IX86_FP) && _M_IX86_FP < 2
#error "x87 arithmetic would change perception's results: compile it with /arch:SSE2"
#elif defined(__i386__) && !defined(__SSE2_MATH__)
#error "x87 arithmetic would change perception's results: compile it with -msse2 -mfpmath=sse"
#elif defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 /* 16 only concerns _Float16 */
#error "extra precision would change perception's results: on x86, compile it with -msse2 -mfpmath=sse"
#endif

/* A fused multiply-add rounds once where two operations round twice, so results would differ between machines.
 * GCC ignores the standard pragma, and its vectorizer fuses even with contraction off. Each half of the vectorizer is
 * named, since "no-tree-vectorize" yields to a -ftree-slp-vectorize on the command line. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-tree-loop-vectorize", "no-tree-slp-vectorize", "no-math-errno")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* MinGW's sqrt, which an unoptimized build calls, works in x87 registers and so rounds twice. */
#if defined(__MINGW32__) && defined(__SSE2__)
#include <emmintrin.h>
#define sqrt(x) _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(x)))
#endif

#if defined(__GNUC__)
#define PC_INLINE static inline __attribute__((always_inline))
#define PC_NOINLINE __attribute__((noinline))
#define PC_NORETURN __attribute__((noreturn))
#elif defined(_MSC_VER)
#define PC_INLINE static __forceinline
#define PC_NOINLINE __declspec(noinline)
#define PC_NORETURN __declspec(noreturn)
#else
#define PC_INLINE static inline
#define PC_NOINLINE
#define PC_NORETURN
#endif

#if defined(__GNUC__)
#define PC_PREFETCH(address) __builtin_prefetch(address)
#define PC_UNROLL _Pragma("GCC unroll 8") /* before a short loop of fixed length */
#else
#define PC_UNROLL
#define PC_PREFETCH(address) ((void)(address))
#endif

/* Test builds define PERCEPTION_CHECKED, which turns on assertions and the world's validator. */
#ifdef PERCEPTION_CHECKED
#undef NDEBUG
#define PC_CHECKED 1
#define PC_ASSERT(condition) assert(condition)
#else
#define PC_CHECKED 0
#define PC_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
#include <assert.h>

static_assert(sizeof(0.1) == sizeof(double), "compile perception without -fsingle-precision-constant");

/* A fast path is a shortcut that must not change any result. Each is taken only `if (PC_FAST_PATHS && ...)`, so that a
 * build with PERCEPTION_NO_FAST_PATHS can prove it. */
#ifdef PERCEPTION_NO_FAST_PATHS
#define PC_FAST_PATHS 0
#else
#define PC_FAST_PATHS 1
#endif

#define PC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PC_ZERO(object) memset(&(object), 0, sizeof(object))
#define PC_NONE UINT32_MAX /* no index */

#define PC_BLOCK 8                         /* floats that a kernel takes at once */
#define PC_FLOAT_ROUNDING (1.0 / 16777216) /* 2^-24: the most that rounding to a float changes a number, as a share */

/* Unlike ==, it tells -0 from 0. Padding counts too. */
static inline bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

#endif
