/* An OpenCL layer that plants faults and disguises devices, for tests. See plan.h for how to steer it. */
#pragma once

#include <CL/cl_layer.h>

#include "tests/layer/plan.h"

/* The driver beneath the layer. */
extern const cl_icd_dispatch *driver;

/* Each fills in the calls that it takes over. */
void disguise_install(cl_icd_dispatch *calls);
void source_faults_install(cl_icd_dispatch *calls);
void launch_faults_install(cl_icd_dispatch *calls);
void transfer_faults_install(cl_icd_dispatch *calls);

/* Hangs, crashes or babbles if the plan asks for "hang", "crash", "exit" or "garble" followed by `place`. */
void misbehave(const char *place, const char *subject);
/* Answers a clGet…Info call. */
cl_int give_info(const void *value, size_t size, size_t room, void *out, size_t *size_out);
