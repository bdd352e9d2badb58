/* frexp, ldexp and floor round nothing here, so they are the same in every libm. */
#include "base/power.h"

#include "base/config.h"

#define NATURAL_LOG_OF_TWO 0.69314718055994530942
#define LEAST_POWER_OF_TWO (-1000) /* well clear of subnormal numbers, where ldexp would round */

/* The series of 2 atanh((m - 1) / (m + 1)), for a mantissa m within a factor of sqrt(2) of 1. */
static double binary_logarithm(double x) {
    static const double terms[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                   1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2;
        exponent--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio, sum = 0;
    for (size_t i = 0; i < PC_COUNT(terms); i++) sum = sum * square + terms[i];
    return exponent + ratio * sum * (2 / NATURAL_LOG_OF_TWO);
}

/* The nearest whole power, times the Taylor series of e^x for the rest. */
static double two_to_the(double power) {
    static const double terms[] = {
        1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
        1.0 / 720,        1.0 / 120,       1.0 / 24,       1.0 / 6,       1.0 / 2,      1.0,         1.0};
    if (power < LEAST_POWER_OF_TWO) return 0;
    double whole = floor(power + 0.5), rest = (power - whole) * NATURAL_LOG_OF_TWO, sum = 0;
    for (size_t i = 0; i < PC_COUNT(terms); i++) sum = sum * rest + terms[i];
    return ldexp(sum, (int)whole);
}

double pc_power_of_share(double share, double exponent) {
    PC_ASSERT(share > 0 && share <= 1);
    PC_ASSERT(exponent >= 0 && isfinite(exponent));
    return exponent == 1 ? share : two_to_the(exponent * binary_logarithm(share));
}
