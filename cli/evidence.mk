gpuvet_SOURCES += cli/export_command.c cli/replay_command.c cli/report_command.c
