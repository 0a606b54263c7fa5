bin_PROGRAMS += gpuvet
gpuvet_SOURCES = \
	cli/batch.c cli/batch.h \
	cli/batch_report.c cli/batch_report.h \
	cli/checks_command.c \
	cli/client.c cli/client.h \
	cli/command.h \
	cli/devices_command.c \
	cli/discovery.c cli/discovery.h \
	cli/loop.c cli/loop.h \
	cli/main.c \
	cli/options.c cli/options.h \
	cli/progress.c cli/progress.h \
	cli/run_command.c \
	cli/status_command.c \
	cli/terminal.c cli/terminal.h
gpuvet_LDADD = $(RUNNER_LIBS) $(COMMON_LIBS) $(CURL_LIBS)
