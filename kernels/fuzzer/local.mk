gpuvet_worker_SOURCES += \
	kernels/fuzzer/campaign.c kernels/fuzzer/campaign.h \
	kernels/fuzzer/channel.c kernels/fuzzer/channel.h \
	kernels/fuzzer/driver_process.c kernels/fuzzer/driver_process.h \
	kernels/fuzzer/finding_groups.c kernels/fuzzer/finding_groups.h \
	kernels/fuzzer/job.c kernels/fuzzer/job.h \
	kernels/fuzzer/job_state.c kernels/fuzzer/job_state.h \
	kernels/fuzzer/program_batch.c kernels/fuzzer/program_batch.h \
	kernels/fuzzer/retry.c kernels/fuzzer/retry.h \
	kernels/fuzzer/shared_state.c kernels/fuzzer/shared_state.h \
	kernels/fuzzer/temp_cache.c kernels/fuzzer/temp_cache.h \
	kernels/fuzzer/triage.c kernels/fuzzer/triage.h \
	kernels/fuzzer/triage_report.c kernels/fuzzer/triage_report.h
