bin_PROGRAMS += gpuvet
gpuvet_SOURCES = \
	cli/backup_command.c \
	cli/batch.c cli/batch.h \
	cli/batch_evidence.c cli/batch_evidence.h \
	cli/batch_report.c cli/batch_report.h \
	cli/checks_command.c \
	cli/http_client.c cli/http_client.h \
	cli/command.h \
	cli/compare_command.c \
	cli/compare_devices.c cli/compare_devices.h \
	cli/compare_input.c cli/compare_input.h \
	cli/compare_report.c cli/compare_report.h \
	cli/credentials.c cli/credentials.h \
	cli/device_selection.c cli/device_selection.h \
	cli/devices_command.c \
	cli/export_command.c \
	cli/forget_command.c \
	cli/health_command.c \
	cli/history_command.c \
	cli/history_report.c cli/history_report.h \
	cli/hold_commands.c \
	cli/incident_commands.c \
	cli/junit.c cli/junit.h \
	cli/loop.c cli/loop.h \
	cli/main.c \
	cli/notify_post_command.c \
	cli/notify_test_command.c \
	cli/options.c cli/options.h \
	cli/progress.c cli/progress.h \
	cli/daemon_api.c cli/daemon_api.h \
	cli/replay_command.c \
	cli/report_command.c \
	cli/report_folder.c cli/report_folder.h \
	cli/run_command.c \
	cli/status_command.c \
	cli/terminal.c cli/terminal.h \
	cli/trigger_command.c \
	cli/trigger_wait.c cli/trigger_wait.h
gpuvet_LDADD = libdaemon.a $(REPORT_LIBS) $(DB_LIBS) $(RUNNER_LIBS) $(COMMON_LIBS) $(CURL_LIBS)
