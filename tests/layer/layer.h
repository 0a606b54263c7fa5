/* An OpenCL layer that plants faults and disguises devices, for tests. See plan.h for how to steer it. */
#pragma once

#include <CL/cl_layer.h>

#include "tests/layer/plan.h"

enum { MIB = 1 << 20 };

/* The driver beneath the layer. */
extern const cl_icd_dispatch *driver;

/* Each fills in the calls that it takes over. */
void disguise_install(cl_icd_dispatch *calls);
void source_faults_install(cl_icd_dispatch *calls);
void launch_faults_install(cl_icd_dispatch *calls);
void argument_faults_install(cl_icd_dispatch *calls);
void transfer_faults_install(cl_icd_dispatch *calls);
void rectangle_faults_install(cl_icd_dispatch *calls);
void mapping_faults_install(cl_icd_dispatch *calls);
void memory_faults_install(cl_icd_dispatch *calls);
void timing_faults_install(cl_icd_dispatch *calls);
void image_faults_install(cl_icd_dispatch *calls);
void svm_faults_install(cl_icd_dispatch *calls);
void event_faults_install(cl_icd_dispatch *calls);
void binary_faults_install(cl_icd_dispatch *calls);

/* Returns the program with the plan's faults of one compute unit, and frees `source`. `original` is the
 * program as gpuvet wrote it. */
char *unit_faults_plant(char *source, const char *original);

/* Every argument that is a value, every launch and every wait must pass through these. */
void timing_note_argument(const char *kernel_name, cl_uint index, const void *value);
void timing_note_launch(const char *kernel_name, const cl_event *event, size_t items);
void timing_wait(void);
void svm_note_launch(cl_command_queue queue, const char *kernel_name);
void svm_note_finish(void);
/* How many of its events a launch is to wait for. With `*runs_at_once` it must be done before the call
 * returns. */
cl_uint event_faults_waits(cl_uint count, const cl_event *waits, bool *runs_at_once);

/* For tests/fakes/fake_nvml.c: the PCI address of the device on which this process has a context, or NULL. */
extern const char *disguise_opened_pci;

/* The first argument of the kernel that is being launched: in every kernel, a buffer that it writes. */
cl_mem argument_output(void);
/* For a first argument that is no memory object. */
void argument_forget_output(void);
/* Every new buffer, image and sampler must pass through this. */
cl_mem argument_note_buffer(cl_mem buffer);
/* Damages the output of the launch that has just been enqueued. */
void memory_faults_strike(cl_command_queue queue, cl_mem output, cl_kernel kernel);

/* Hangs, dies or writes garbage if the plan names "hang", "crash", "killed", "exit" or "garble", followed by
 * `place`. */
void misbehave(const char *place, const char *subject);
typedef struct {
    char text[128];
} KernelName;
KernelName name_of(cl_kernel kernel);
/* Answers a clGet…Info call. */
cl_int give_info(const void *value, size_t size, size_t room, void *out, size_t *size_out);
