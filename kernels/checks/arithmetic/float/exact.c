#include "kernels/checks/arithmetic/float/exact.h"

#include <float.h>
#include <pthread.h>
#include <sys/param.h>

/* The result leaves a Real's last digit free to say that more would follow. */
enum { RESULT_PRECISION = 63, LIMBS = 64 / GMP_NUMB_BITS };
/* Far outside every type. */
enum { EXPONENT_LIMIT = 1 << 20 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t cache_key;
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

static void free_caches(void *unused) {
    (void)unused;
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

static void create_key(void) {
    pthread_key_create(&cache_key, free_caches);
}

/* MPFR keeps constants and flags for each thread, or, if it was built without that, one set for all. */
static void enter(void) {
    if (!mpfr_buildopt_tls_p()) {
        pthread_mutex_lock(&library_lock);
        return;
    }
    pthread_once(&once, create_key);
    pthread_setspecific(cache_key, &cache_key);
}

static void leave(void) {
    if (!mpfr_buildopt_tls_p())
        pthread_mutex_unlock(&library_lock);
}

typedef struct {
    mpfr_t value;
    mp_limb_t limbs[LIMBS];
} Number;

static mpfr_ptr blank(Number *number, mpfr_prec_t precision) {
    mpfr_custom_init(number->limbs, precision);
    (mpfr_custom_init_set)(number->value, MPFR_ZERO_KIND, 0, precision, number->limbs);
    return number->value;
}

static mpfr_srcptr operand(Number *number, double value) {
    mpfr_set_d(blank(number, DBL_MANT_DIG), value, MPFR_RNDN);
    return number->value;
}

/* `result` was rounded toward zero. */
static Real to_real(const Number *result, int inexact) {
    Real real = {.negative = mpfr_signbit(result->value)};
    if (mpfr_zero_p(result->value))
        return real_scaled(real.negative, inexact != 0, -EXPONENT_LIMIT);
    if (!mpfr_regular_p(result->value)) {
        real.kind = mpfr_nan_p(result->value) ? REAL_NAN : REAL_INFINITE;
        return real;
    }
    mpfr_exp_t exponent = mpfr_get_exp(result->value) - 1;
    real.kind = REAL_FINITE;
    real.exponent = (int)MAX(-EXPONENT_LIMIT, MIN(exponent, EXPONENT_LIMIT));
    real.digits = inexact != 0;
    for (int i = 0; i < LIMBS; i++)
        real.digits |= (uint64_t)result->limbs[i] << (i * GMP_NUMB_BITS);
    return real;
}

Real exact_unary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double a) {
    Number result, x;
    enter();
    Real real = to_real(&result, function(blank(&result, RESULT_PRECISION), operand(&x, a), MPFR_RNDZ));
    leave();
    return real;
}

Real exact_binary(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), double a, double b) {
    Number result, x, y;
    enter();
    Real real = to_real(
        &result, function(blank(&result, RESULT_PRECISION), operand(&x, a), operand(&y, b), MPFR_RNDZ));
    leave();
    return real;
}

Real exact_fma(double a, double b, double c) {
    Number result, x, y, z;
    enter();
    Real real = to_real(&result, mpfr_fma(blank(&result, RESULT_PRECISION), operand(&x, a), operand(&y, b),
                                          operand(&z, c), MPFR_RNDZ));
    leave();
    return real;
}

long exact_quotient(double a, double b) {
    Number remainder, x, y;
    long quotient = 0;
    enter();
    mpfr_remquo(blank(&remainder, RESULT_PRECISION), &quotient, operand(&x, a), operand(&y, b), MPFR_RNDZ);
    leave();
    return quotient;
}
