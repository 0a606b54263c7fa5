gpuvet_SOURCES += cli/health_command.c
libweb_a_SOURCES += web/metrics.c web/metrics.h
libdaemon_a_SOURCES += daemon/scorecard.c daemon/scorecard.h
