#include "kernels/checks/support/operands.h"

#include "kernels/checks/support/host_cl.h"

#include "kernels/checks/support/operands.cl"
