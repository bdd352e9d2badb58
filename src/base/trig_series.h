/* The terms of the Taylor series for the cosine and the sine, which base/trig.c and simd/cos_sin.c share. Each is cut
 * where the next term is under 2^-58 at 45 degrees. */
#ifndef PERCEPTION_BASE_TRIG_SERIES_H
#define PERCEPTION_BASE_TRIG_SERIES_H

/* An angle of more degrees than this is first brought within one turn. */
#define LARGEST_PLAIN_ANGLE 1e9

/* The factors of x^4, x^6 and so on. */
static const double cosine_terms[] = {1.0 / 24,        -1.0 / 720,         1.0 / 40320,         -1.0 / 3628800,
                                      1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};

/* The factors of x^3, x^5 and so on. */
static const double sine_terms[] = {-1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
                                    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};

#endif
