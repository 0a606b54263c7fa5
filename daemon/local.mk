noinst_LIBRARIES += libdaemon.a
libdaemon_a_SOURCES = \
	daemon/acceptance.c daemon/acceptance.h \
	daemon/announcer.c daemon/announcer.h \
	daemon/baseline.c daemon/baseline.h \
	daemon/bulletin.c daemon/bulletin.h \
	daemon/casebook.c daemon/casebook.h \
	daemon/chores.c daemon/chores.h \
	daemon/commands.c daemon/commands.h \
	daemon/comparison.c daemon/comparison.h \
	daemon/config.c daemon/config.h \
	daemon/courier.c daemon/courier.h \
	daemon/deep_plan.c daemon/deep_plan.h \
	daemon/device_status.c daemon/device_status.h \
	daemon/diagnosis.c daemon/diagnosis.h \
	daemon/dispatch.c daemon/dispatch.h \
	daemon/dossier.c daemon/dossier.h \
	daemon/driver_cache.c daemon/driver_cache.h \
	daemon/errand.c daemon/errand.h \
	daemon/fields.c daemon/fields.h \
	daemon/finding_list.c daemon/finding_list.h \
	daemon/flags.c daemon/flags.h \
	daemon/health.c daemon/health.h \
	daemon/heap.c daemon/heap.h \
	daemon/holds.c daemon/holds.h \
	daemon/identity.c daemon/identity.h \
	daemon/incident.c daemon/incident.h \
	daemon/journal.c daemon/journal.h \
	daemon/ledger.c daemon/ledger.h \
	daemon/markers.c daemon/markers.h \
	daemon/monitor.c daemon/monitor.h \
	daemon/order.c daemon/order.h \
	daemon/outbox.c daemon/outbox.h \
	daemon/passes.c daemon/passes.h \
	daemon/replay.c daemon/replay.h \
	daemon/replies.c daemon/replies.h \
	daemon/rig.c daemon/rig.h \
	daemon/schedule.c daemon/schedule.h \
	daemon/scorecard.c daemon/scorecard.h \
	daemon/scribe.c daemon/scribe.h \
	daemon/setup.c daemon/setup.h \
	daemon/shelf_keeping.c daemon/shelf_keeping.h \
	daemon/standing.c daemon/standing.h \
	daemon/state_dir.c daemon/state_dir.h \
	daemon/status.c daemon/status.h \
	daemon/task.h \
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

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/notify_test
TESTS += tests/unit/notify_test
tests_unit_notify_test_LDADD = $(SERVICE_TEST_LIBS)
endif
