libchecks_a_SOURCES += \
	kernels/checks/barrier/branches.c \
	kernels/checks/barrier/checks.def \
	kernels/checks/barrier/fma_pair.c \
	kernels/checks/barrier/idioms.c \
	kernels/checks/barrier/kept_values.c \
	kernels/checks/barrier/large_private_array.c \
	kernels/checks/barrier/local_exchange.c \
	kernels/checks/barrier/loops.c \
	kernels/checks/barrier/private_values.c \
	kernels/checks/barrier/returns.c
KERNEL_FILES += \
	kernels/checks/barrier/between_loops.cl \
	kernels/checks/barrier/both_arms.cl \
	kernels/checks/barrier/bounds_guard.cl \
	kernels/checks/barrier/captured_counter.cl \
	kernels/checks/barrier/checked_reduction.cl \
	kernels/checks/barrier/conditional_in_loops.cl \
	kernels/checks/barrier/falling_into_loop.cl \
	kernels/checks/barrier/first_trip_only.cl \
	kernels/checks/barrier/fma_pair.cl \
	kernels/checks/barrier/group_return.cl \
	kernels/checks/barrier/guarded_sum.cl \
	kernels/checks/barrier/helper_calls.cl \
	kernels/checks/barrier/idioms.cl \
	kernels/checks/barrier/joined_tail.cl \
	kernels/checks/barrier/jumps.cl \
	kernels/checks/barrier/large_private_array.cl \
	kernels/checks/barrier/late_return.cl \
	kernels/checks/barrier/local_exchange.cl \
	kernels/checks/barrier/loop_exits.cl \
	kernels/checks/barrier/mixed_widths.cl \
	kernels/checks/barrier/nested_loops.cl \
	kernels/checks/barrier/nested_return.cl \
	kernels/checks/barrier/private_pointer.cl \
	kernels/checks/barrier/private_values.cl \
	kernels/checks/barrier/repeated_test.cl \
	kernels/checks/barrier/shared_condition.cl \
	kernels/checks/barrier/skipped_loop.cl \
	kernels/checks/barrier/stale_load.cl \
	kernels/checks/barrier/stale_private_load.cl \
	kernels/checks/barrier/switch_between.cl \
	kernels/checks/barrier/switch_cases.cl \
	kernels/checks/barrier/uneven_trips.cl \
	kernels/checks/barrier/untaken_barrier.cl \
	kernels/checks/barrier/untaken_return.cl
