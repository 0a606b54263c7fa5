libchecks_a_SOURCES += \
	kernels/compiler/build_options.c \
	kernels/compiler/checks.def \
	kernels/compiler/divergence.c \
	kernels/compiler/exercises.c \
	kernels/compiler/layout.c \
	kernels/compiler/long_loop.c \
	kernels/compiler/specimen.c \
	kernels/compiler/specimen.h \
	kernels/compiler/specimens.c \
	kernels/compiler/struct_copies.c \
	kernels/compiler/swizzles.c
KERNEL_FILES += \
	kernels/compiler/aggregates.cl \
	kernels/compiler/aliasing.cl \
	kernels/compiler/build_options.cl \
	kernels/compiler/callee_copy.cl \
	kernels/compiler/constant_halves.cl \
	kernels/compiler/constant_tables.cl \
	kernels/compiler/divergent_loop.cl \
	kernels/compiler/divided_element.cl \
	kernels/compiler/id_bounds.cl \
	kernels/compiler/inner_overwrite.cl \
	kernels/compiler/inverted_in_loop.cl \
	kernels/compiler/lanes_in_struct.cl \
	kernels/compiler/layout.cl \
	kernels/compiler/literal_abs_diff.cl \
	kernels/compiler/long_loop.cl \
	kernels/compiler/loop_jumps.cl \
	kernels/compiler/narrow_negation.cl \
	kernels/compiler/negated_high_half.cl \
	kernels/compiler/negated_shift.cl \
	kernels/compiler/padded_initialiser.cl \
	kernels/compiler/promotions.cl \
	kernels/compiler/reversed_guard.cl \
	kernels/compiler/saturated_literal.cl \
	kernels/compiler/short_circuits.cl \
	kernels/compiler/short_leading_zeros.cl \
	kernels/compiler/struct_argument.cl \
	kernels/compiler/struct_assignment.cl \
	kernels/compiler/summed_mad_hi.cl \
	kernels/compiler/switches.cl \
	kernels/compiler/swizzles.cl
