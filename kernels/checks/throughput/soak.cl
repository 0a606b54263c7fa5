#include "memory/sweep.cl"
#include "throughput/fma.cl"
