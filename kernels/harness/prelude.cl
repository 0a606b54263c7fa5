// Stands at the top of every program.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
// OpenCL C 1.1 has no static functions.
#if __OPENCL_C_VERSION__ < 120
#define static
#endif
// The host computes a*b+c with two roundings.
#pragma OPENCL FP_CONTRACT OFF
