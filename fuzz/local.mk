noinst_LIBRARIES += libfuzz.a
libfuzz_a_SOURCES = \
	fuzz/edit_expression.c fuzz/edit_launch.c fuzz/edit_statement.c fuzz/edits.h fuzz/sweep.c \
	fuzz/evaluate.c fuzz/machine.h fuzz/memory.c \
	fuzz/generate.c fuzz/generate.h \
	fuzz/generate_control.c fuzz/generate_expression.c fuzz/generate_operand.c \
	fuzz/generate_sharing.c fuzz/generate_statement.c \
	fuzz/generator.c fuzz/generator.h \
	fuzz/interpret.c fuzz/interpret.h \
	fuzz/litter.c fuzz/litter.h \
	fuzz/operation.c fuzz/operation.h \
	fuzz/program.c fuzz/program.h \
	fuzz/program_case.c fuzz/program_case.h \
	fuzz/reduce.c fuzz/reduce.h \
	fuzz/render.c fuzz/render.h fuzz/render_expression.c fuzz/render_statement.c fuzz/writer.h \
	fuzz/scope.c fuzz/scope.h \
	fuzz/traits.c fuzz/traits.h \
	fuzz/values.c fuzz/values.h

if HAVE_CMOCKA
include tests/unit/fuzz.mk
endif
