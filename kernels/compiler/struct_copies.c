/* Copies of whole structs, which a compiler would rather avoid. */
#include "kernels/barrier/shape.h"

#include "kernels/barrier/dialect.h"

#include "kernels/compiler/struct_argument.cl"
#include "kernels/compiler/struct_assignment.cl"

SHAPE_CHECK(compiler, struct_argument,
            "A function that changes its struct parameter leaves the caller's struct as it was.", {20, 30});

SHAPE_CHECK(compiler, struct_assignment,
            "A struct is copied whole between elements of an array that are chosen at run time.", {20, 30});
