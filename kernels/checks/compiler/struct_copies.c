/* Copies of whole structs, which compilers try to optimise away. */
#include "kernels/checks/support/control_flow.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/compiler/struct_argument.cl"
#include "kernels/checks/compiler/struct_assignment.cl"

CONTROL_FLOW_CHECK(compiler, struct_argument,
                   "A function that changes its struct parameter leaves the caller's struct as it was.",
                   {20, 30});

CONTROL_FLOW_CHECK(compiler, struct_assignment,
                   "A struct is copied whole between elements of an array that are chosen at run time.",
                   {20, 30});
