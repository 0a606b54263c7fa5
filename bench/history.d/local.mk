# `make bench-history` builds what bench/history needs. None of it is installed.
history_tools = history-generate history-load history-stand-in
EXTRA_PROGRAMS = $(history_tools)
history_sample = bench/history.d/sample.c bench/history.d/sample.h

history_generate_SOURCES = bench/history.d/generate.c $(history_sample)
nodist_history_generate_SOURCES = generated/bench_samples.c
history_generate_LDADD = $(DB_LIBS) $(COMMON_LIBS)
history_load_SOURCES = bench/history.d/load.c
history_load_LDADD = $(COMMON_LIBS)
history_stand_in_SOURCES = bench/history.d/stand_in.c $(history_sample)
nodist_history_stand_in_SOURCES = generated/bench_samples.c
history_stand_in_LDADD = $(COMMON_LIBS)

generated/bench_samples.c: bench/history.d/h100-quick.json bench/history.d/fault.json scripts/embed
	$(EMBED) bench_samples run=$(srcdir)/bench/history.d/h100-quick.json fault=$(srcdir)/bench/history.d/fault.json
CLEANFILES += $(history_tools) generated/bench_samples.c

.PHONY: bench-history
bench-history: $(history_tools) gpuvet$(EXEEXT) gpuvetd$(EXEEXT)
