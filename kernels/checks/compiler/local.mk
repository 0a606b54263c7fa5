libchecks_a_SOURCES += \
	kernels/checks/compiler/build_options.c \
	kernels/checks/compiler/checks.def \
	kernels/checks/compiler/compiler_regressions.c \
	kernels/checks/compiler/divergence.c \
	kernels/checks/compiler/layout.c \
	kernels/checks/compiler/long_loop.c \
	kernels/checks/compiler/plain_c.c \
	kernels/checks/compiler/struct_copies.c \
	kernels/checks/compiler/swizzles.c
KERNEL_FILES += \
	kernels/checks/compiler/aggregates.cl \
	kernels/checks/compiler/aliasing.cl \
	kernels/checks/compiler/build_options.cl \
	kernels/checks/compiler/callee_copy.cl \
	kernels/checks/compiler/constant_halves.cl \
	kernels/checks/compiler/constant_tables.cl \
	kernels/checks/compiler/divergent_loop.cl \
	kernels/checks/compiler/divided_element.cl \
	kernels/checks/compiler/id_bounds.cl \
	kernels/checks/compiler/inner_overwrite.cl \
	kernels/checks/compiler/inverted_in_loop.cl \
	kernels/checks/compiler/lanes_in_struct.cl \
	kernels/checks/compiler/layout.cl \
	kernels/checks/compiler/literal_abs_diff.cl \
	kernels/checks/compiler/long_loop.cl \
	kernels/checks/compiler/loop_jumps.cl \
	kernels/checks/compiler/narrow_negation.cl \
	kernels/checks/compiler/negated_high_half.cl \
	kernels/checks/compiler/negated_shift.cl \
	kernels/checks/compiler/padded_initialiser.cl \
	kernels/checks/compiler/promotions.cl \
	kernels/checks/compiler/reversed_guard.cl \
	kernels/checks/compiler/saturated_literal.cl \
	kernels/checks/compiler/short_circuits.cl \
	kernels/checks/compiler/short_leading_zeros.cl \
	kernels/checks/compiler/struct_argument.cl \
	kernels/checks/compiler/struct_assignment.cl \
	kernels/checks/compiler/summed_mad_hi.cl \
	kernels/checks/compiler/switches.cl \
	kernels/checks/compiler/swizzles.cl
