noinst_LIBRARIES += libdaemon.a
libdaemon_a_SOURCES = \
	daemon/announcer.c daemon/announcer.h \
	daemon/config.c daemon/config.h \
	daemon/flags.c daemon/flags.h \
	daemon/identity.c daemon/identity.h \
	daemon/monitor.c daemon/monitor.h \
	daemon/rig.c daemon/rig.h \
	daemon/schedule.c daemon/schedule.h \
	daemon/state_dir.c daemon/state_dir.h \
	daemon/status.c daemon/status.h \
	daemon/verdict.c daemon/verdict.h
DAEMON_LIBS = libdaemon.a $(WEB_LIBS) $(DB_LIBS) $(RUNNER_LIBS) $(COMMON_LIBS)

bin_PROGRAMS += gpuvetd
gpuvetd_SOURCES = daemon/main.c
gpuvetd_LDADD = $(DAEMON_LIBS)

# The copy among the docs is always the current one; the copy in sysconfdir is the user's once it exists.
dist_doc_DATA += daemon/gpuvet.ini
configuration_folder = $(DESTDIR)$(sysconfdir)/gpuvet

install-data-local:
	$(MKDIR_P) '$(configuration_folder)/known-defects.d'
	test -e '$(configuration_folder)/gpuvet.ini' || test -L '$(configuration_folder)/gpuvet.ini' || \
		$(INSTALL_DATA) $(srcdir)/daemon/gpuvet.ini '$(configuration_folder)/gpuvet.ini'

uninstall-local:
	if cmp -s $(srcdir)/daemon/gpuvet.ini '$(configuration_folder)/gpuvet.ini'; then \
		rm -f '$(configuration_folder)/gpuvet.ini'; \
	fi
