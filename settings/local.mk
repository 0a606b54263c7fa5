noinst_LIBRARIES += libsettings.a
libsettings_a_SOURCES = \
	settings/config.c settings/config.h \
	settings/daemon_flags.c settings/daemon_flags.h \
	settings/flag_parser.c settings/flag_parser.h \
	settings/ini_file.c settings/ini_file.h \
	settings/listen_address.c settings/listen_address.h \
	settings/notify_settings.c settings/notify_settings.h \
	settings/suggest.c settings/suggest.h \
	settings/token.c settings/token.h \
	settings/window.c settings/window.h
SETTINGS_LIBS = libsettings.a $(INIH_LIBS)

# The copy among the docs is always the current one; the copy in sysconfdir is the user's once it exists.
dist_doc_DATA += settings/gpuvet.ini
configuration_folder = $(DESTDIR)$(sysconfdir)/gpuvet

install-data-local:
	$(MKDIR_P) '$(configuration_folder)/known-defects.d' '$(configuration_folder)/checks.d'
	test -e '$(configuration_folder)/gpuvet.ini' || test -L '$(configuration_folder)/gpuvet.ini' || \
		$(INSTALL_DATA) $(srcdir)/settings/gpuvet.ini '$(configuration_folder)/gpuvet.ini'

uninstall-local:
	if cmp -s $(srcdir)/settings/gpuvet.ini '$(configuration_folder)/gpuvet.ini'; then \
		rm -f '$(configuration_folder)/gpuvet.ini'; \
	fi
