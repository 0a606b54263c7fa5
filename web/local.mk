noinst_LIBRARIES += libweb.a
libweb_a_SOURCES = \
	web/backend.h \
	web/listener.c web/listener.h \
	web/request.c web/request.h \
	web/routes.c web/routes.h \
	web/run_routes.c web/run_routes.h \
	web/server.c web/server.h
nodist_libweb_a_SOURCES = generated/dashboard_files.c
WEB_LIBS = libweb.a $(MICROHTTPD_LIBS)
