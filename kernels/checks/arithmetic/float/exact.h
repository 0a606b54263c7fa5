/* True values, from MPFR. Any thread may call these. */
#pragma once

#include <stdint.h>

#include <mpfr.h>

#include "kernels/checks/arithmetic/float/real.h"

Real exact_unary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double a);
Real exact_binary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), double a, double b);
Real exact_fma(double a, double b, double c);
/* The low bits, and the sign, of the integer nearest to a / b. */
long exact_quotient(double a, double b);
