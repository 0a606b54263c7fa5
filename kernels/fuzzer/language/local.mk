libfuzz_a_SOURCES += \
	kernels/fuzzer/language/constructs.c kernels/fuzzer/language/constructs.h \
	kernels/fuzzer/language/edits.c kernels/fuzzer/language/edits.h \
	kernels/fuzzer/language/generate_program.c kernels/fuzzer/language/generate_program.h \
	kernels/fuzzer/language/generate_common.c kernels/fuzzer/language/generate_common.h \
	kernels/fuzzer/language/generate_control.c \
	kernels/fuzzer/language/generate_expression.c \
	kernels/fuzzer/language/generate_operand.c \
	kernels/fuzzer/language/generate_sharing.c \
	kernels/fuzzer/language/generate_statement.c \
	kernels/fuzzer/language/interpret.c kernels/fuzzer/language/interpret.h \
	kernels/fuzzer/language/machine.c kernels/fuzzer/language/machine.h \
	kernels/fuzzer/language/operation.c kernels/fuzzer/language/operation.h \
	kernels/fuzzer/language/poison_state.c kernels/fuzzer/language/poison_state.h \
	kernels/fuzzer/language/program.c kernels/fuzzer/language/program.h \
	kernels/fuzzer/language/program_case.c kernels/fuzzer/language/program_case.h \
	kernels/fuzzer/language/reduce.c kernels/fuzzer/language/reduce.h \
	kernels/fuzzer/language/render.c kernels/fuzzer/language/render.h \
	kernels/fuzzer/language/scope.c kernels/fuzzer/language/scope.h \
	kernels/fuzzer/language/values.c kernels/fuzzer/language/values.h
