/* Powers from plain arithmetic: libm's differ between platforms, and lockstep games would drift. */
#ifndef PERCEPTION_BASE_POWER_H
#define PERCEPTION_BASE_POWER_H

/* `share`, above 0 and at most 1, to a finite power that is not negative. It is exact for the powers 0 and 1, and for
 * whole powers of a half. A result under about 2^-1000 is 0. */
double pc_power_of_share(double share, double exponent);

#endif
