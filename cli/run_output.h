/* Prints the runs of `gpuvet run` in the form that the flags ask for, and writes the files that they name. */
#pragma once

#include "cli/multi_run.h"

/* For before the run. */
bool run_output_check_files(const Options *options, Problem *problem);
/* False, after logging an error, if a file could not be written. */
bool run_output_write(const MultiRun *multi, Text *out);
/* For --list: each variant that would run, as --variant takes it. */
void run_output_list(const MultiRun *multi, Text *out);
