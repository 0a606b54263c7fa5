bin_PROGRAMS += gpuvet
gpuvet_SOURCES = \
	cli/backup_command.c \
	cli/checks_command.c \
	cli/command.h \
	cli/compare_command.c \
	cli/compare_devices.c cli/compare_devices.h \
	cli/compare_input.c cli/compare_input.h \
	cli/compare_junit.c cli/compare_junit.h \
	cli/credentials.c cli/credentials.h \
	cli/daemon_api.c cli/daemon_api.h \
	cli/device_selection.c cli/device_selection.h \
	cli/devices_command.c \
	cli/event_loop.c cli/event_loop.h \
	cli/export_command.c \
	cli/fault_reports.c cli/fault_reports.h \
	cli/forget_command.c \
	cli/health_command.c \
	cli/history_command.c \
	cli/history_text.c cli/history_text.h \
	cli/hold_commands.c \
	cli/http_client.c cli/http_client.h \
	cli/incident_commands.c \
	cli/json_file.c cli/json_file.h \
	cli/junit.c cli/junit.h \
	cli/junit_xml.c cli/junit_xml.h \
	cli/kubernetes/api_server.c cli/kubernetes/api_server.h \
	cli/kubernetes/condition.c cli/kubernetes/condition.h \
	cli/kubernetes/node.c cli/kubernetes/node.h \
	cli/kubernetes_command.c \
	cli/local_checks.c cli/local_checks.h \
	cli/main.c \
	cli/multi_run.c cli/multi_run.h \
	cli/notify_post_command.c \
	cli/notify_test_command.c \
	cli/options.c cli/options.h \
	cli/output_file.c cli/output_file.h \
	cli/progress.c cli/progress.h \
	cli/qualify_command.c \
	cli/qualify_local.c cli/qualify_local.h \
	cli/qualify_output.c cli/qualify_output.h \
	cli/repeat_flags.c cli/repeat_flags.h \
	cli/replay_command.c \
	cli/report_command.c \
	cli/report_folder.c cli/report_folder.h \
	cli/report_plan.c cli/report_plan.h \
	cli/run_command.c \
	cli/run_output.c cli/run_output.h \
	cli/run_problems.c cli/run_problems.h \
	cli/run_text.c cli/run_text.h \
	cli/run_wait.c cli/run_wait.h \
	cli/status_command.c \
	cli/terminal.c cli/terminal.h \
	cli/trigger_command.c \
	cli/untested.c cli/untested.h
gpuvet_LDADD = libdaemon.a $(REPORT_LIBS) $(DB_LIBS) $(RUNNER_LIBS) $(COMMON_LIBS) $(CURL_LIBS)
