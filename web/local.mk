noinst_LIBRARIES += libweb.a
libweb_a_SOURCES = \
	web/access.c web/access.h \
	web/answer_cache.c web/answer_cache.h \
	web/backend.h \
	web/command_route.c web/command_route.h \
	web/export_route.c web/export_route.h \
	web/exposition.c web/exposition.h \
	web/history_routes.c web/history_routes.h \
	web/inquiry.c web/inquiry.h \
	web/metrics.c web/metrics.h \
	web/query.c web/query.h \
	web/request.c web/request.h \
	web/result_routes.c web/result_routes.h \
	web/routes.c web/routes.h \
	web/server.c web/server.h \
	web/status_metrics.c web/status_metrics.h \
	web/timestamp.c web/timestamp.h
nodist_libweb_a_SOURCES = generated/dashboard_files.c generated/openapi_files.c
WEB_LIBS = libweb.a $(REPORT_LIBS) $(MICROHTTPD_LIBS)

generated/openapi_files.c: web/openapi.json scripts/embed
	$(EMBED) openapi_files openapi.json=$(srcdir)/web/openapi.json
CLEANFILES += generated/openapi_files.c
EXTRA_DIST += web/openapi.json
