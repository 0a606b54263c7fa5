libchecks_a_SOURCES += \
	kernels/barrier/branches.c \
	kernels/barrier/checks.def \
	kernels/barrier/dialect.h \
	kernels/barrier/fma_pair.c \
	kernels/barrier/idioms.c \
	kernels/barrier/kept_values.c \
	kernels/barrier/large_private_array.c \
	kernels/barrier/local_exchange.c \
	kernels/barrier/loops.c \
	kernels/barrier/private_values.c \
	kernels/barrier/rehearsal.c \
	kernels/barrier/rehearsal.h \
	kernels/barrier/returns.c \
	kernels/barrier/shape.c \
	kernels/barrier/shape.h
KERNEL_FILES += \
	kernels/barrier/between_loops.cl \
	kernels/barrier/both_arms.cl \
	kernels/barrier/bounds_guard.cl \
	kernels/barrier/captured_counter.cl \
	kernels/barrier/checked_reduction.cl \
	kernels/barrier/conditional_in_loops.cl \
	kernels/barrier/fma_pair.cl \
	kernels/barrier/group_return.cl \
	kernels/barrier/guarded_sum.cl \
	kernels/barrier/helper_calls.cl \
	kernels/barrier/idioms.cl \
	kernels/barrier/joined_tail.cl \
	kernels/barrier/jumps.cl \
	kernels/barrier/large_private_array.cl \
	kernels/barrier/late_return.cl \
	kernels/barrier/local_exchange.cl \
	kernels/barrier/loop_exits.cl \
	kernels/barrier/mixed_widths.cl \
	kernels/barrier/nested_loops.cl \
	kernels/barrier/nested_return.cl \
	kernels/barrier/private_pointer.cl \
	kernels/barrier/private_values.cl \
	kernels/barrier/repeated_test.cl \
	kernels/barrier/shared_condition.cl \
	kernels/barrier/skipped_loop.cl \
	kernels/barrier/stale_load.cl \
	kernels/barrier/switch_between.cl \
	kernels/barrier/switch_cases.cl \
	kernels/barrier/uneven_trips.cl \
	kernels/barrier/untaken_return.cl
