/* Lets MinGW's headers stand in for Microsoft's under clang-cl. It is included before everything else. */
#include <_mingw.h>

/* MinGW puts these after a declaration, where their Microsoft form is not allowed. */
#undef __MINGW_ATTRIB_NORETURN
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_DEPRECATED

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MinGW defines this away for any compiler but GCC, and Clang's own headers need it. */
#undef __attribute__

/* MSVC may refuse these in the initializer of a constant (error C2099), so here they are no constants at all. */
double msvc_infinity(void), msvc_nan(void);
#undef HUGE_VAL
#undef INFINITY
#undef NAN
#define HUGE_VAL msvc_infinity()
#define INFINITY ((float)msvc_infinity())
#define NAN ((float)msvc_nan())
