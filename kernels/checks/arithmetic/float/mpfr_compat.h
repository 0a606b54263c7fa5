/* The functions that MPFR gained in 4.2, for systems with an older one: Ubuntu 22.04 and RHEL 9 have 4.1.
 * For operands that are doubles and results of up to 64 bits, they give what MPFR's own give. */
#pragma once

#include <stdint.h>

#include <mpfr.h>

int compat_sinpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_cospi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_tanpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_asinpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_acospi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_atanpi(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_atan2pi(mpfr_ptr result, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t rounding);
int compat_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding);
int compat_rootn_si(mpfr_ptr result, mpfr_srcptr x, long n, mpfr_rnd_t rounding);

#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 2, 0)
#define MPFR_OR_COMPAT(name) mpfr_##name
#else
#define MPFR_OR_COMPAT(name) compat_##name
#endif
