/* The replacements for MPFR 4.2's functions, compared bit for bit with those functions where they exist. */
#include <math.h>

#include "tests/unit/unit.h"

#include "kernels/checks/arithmetic/float/exact.h"
#include "kernels/checks/arithmetic/float/mpfr_compat.h"
#include "kernels/checks/arithmetic/float/operands.h"

typedef int Unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int Binary(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static bool are_same(Real a, Real b) {
    return a.kind == b.kind && (a.kind == REAL_NAN || a.negative == b.negative) &&
           (a.kind != REAL_FINITE || (a.exponent == b.exponent && a.digits == b.digits));
}

static int compat_root(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
    return compat_rootn_si(result, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

#define assert_exactly(real, value) assert_true(are_same(real, real_from_double(value)))

TEST(exact_results_are_exact) {
    assert_exactly(exact_unary(compat_sinpi, -3), -0.0);
    assert_exactly(exact_unary(compat_sinpi, 1.5), -1);
    assert_exactly(exact_unary(compat_cospi, -2.5), 0.0);
    assert_exactly(exact_unary(compat_cospi, 0x1p1000), 1);
    assert_exactly(exact_unary(compat_tanpi, 3), -0.0);
    assert_exactly(exact_unary(compat_tanpi, 1.5), -INFINITY);
    assert_exactly(exact_unary(compat_tanpi, 0.75), -1);
    assert_exactly(exact_unary(compat_asinpi, -1), -0.5);
    assert_exactly(exact_unary(compat_acospi, 2), NAN);
    assert_exactly(exact_unary(compat_atanpi, INFINITY), 0.5);
    assert_exactly(exact_binary(compat_atan2pi, 7, -7), 0.75);
    assert_exactly(exact_binary(compat_powr, -0.0, -3), INFINITY);
    assert_exactly(exact_binary(compat_powr, 0, 0), NAN);
    assert_exactly(exact_binary(compat_root, -8, -3), -0.5);
}

TEST(nearly_exact_results_are_not) {
    const Real below_one = {.kind = REAL_FINITE, .exponent = -1, .digits = UINT64_MAX};
    assert_true(are_same(exact_unary(compat_cospi, 0x1p-1074), below_one));
    assert_true(are_same(exact_binary(compat_atan2pi, 0x1p-1074, -0x1.fp1023), below_one));
}

#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 2, 0)
static int own_root(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding) {
    return mpfr_rootn_si(result, x, mpfr_get_si(n, MPFR_RNDN), rounding);
}

static void compare_unary(Unary *stand_in, Unary *own, double a) {
    if (!are_same(exact_unary(stand_in, a), exact_unary(own, a)))
        fail_msg("they differ at %a", a);
}

static void compare_binary(Binary *stand_in, Binary *own, double a, double b) {
    if (!are_same(exact_binary(stand_in, a, b), exact_binary(own, a, b)))
        fail_msg("they differ at %a, %a", a, b);
}

static void compare_all(double a, double b, double degree) {
    compare_unary(compat_sinpi, mpfr_sinpi, a);
    compare_unary(compat_cospi, mpfr_cospi, a);
    compare_unary(compat_tanpi, mpfr_tanpi, a);
    compare_unary(compat_asinpi, mpfr_asinpi, a);
    compare_unary(compat_acospi, mpfr_acospi, a);
    compare_unary(compat_atanpi, mpfr_atanpi, a);
    compare_binary(compat_atan2pi, mpfr_atan2pi, a, b);
    compare_binary(compat_powr, mpfr_powr, a, b);
    compare_binary(compat_root, own_root, a, degree);
}

TEST(they_agree_with_mpfr) {
    for (Type type = TYPE_FLOAT; type <= TYPE_DOUBLE; type++) {
        const Type types[] = {type, type, type};
        OperandList list = {0};
        operands_add_edges(&list, types, 2);
        operands_add_random(&list, types, 2, 3000, &(Random){1});
        for (size_t i = 0; i < list.count; i++)
            compare_all(type_to_double(type, list.items[i].bits[0]),
                        type_to_double(type, list.items[i].bits[1]),
                        i % 97 ? (double)(i % 23) - 11 : INT32_MIN);
        free(list.items);
    }
    for (int quarters = -17; quarters <= 17; quarters++) {
        compare_all(quarters / 4.0, 1, -2);
        compare_all(nextafter(quarters / 4.0, INFINITY), -1, -3);
        compare_all(nextafter(quarters / 4.0, -INFINITY), 0, -1);
    }
}
#else
TEST(they_agree_with_mpfr) {
    skip();
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exact_results_are_exact),
                                       cmocka_unit_test(nearly_exact_results_are_not),
                                       cmocka_unit_test(they_agree_with_mpfr)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
