noinst_LIBRARIES += libweb.a
libweb_a_SOURCES = \
	web/access.c web/access.h \
	web/answer_cache.c web/answer_cache.h \
	web/async_query.c web/async_query.h \
	web/backend.h \
	web/card_routes.c web/card_routes.h \
	web/command_routes.c web/command_routes.h \
	web/connections.c web/connections.h \
	web/export_routes.c web/export_routes.h \
	web/history_routes.c web/history_routes.h \
	web/metrics_route.c web/metrics_route.h \
	web/prometheus.c web/prometheus.h \
	web/request.c web/request.h \
	web/result_routes.c web/result_routes.h \
	web/routes.c web/routes.h \
	web/server.c web/server.h \
	web/status_metrics.c web/status_metrics.h \
	web/timestamp.c web/timestamp.h \
	web/url_params.c web/url_params.h
nodist_libweb_a_SOURCES = generated/dashboard_files.c generated/openapi_files.c
WEB_LIBS = libweb.a $(REPORT_LIBS) $(MICROHTTPD_LIBS)

generated/openapi_files.c: web/openapi.json scripts/embed
	$(EMBED) openapi_files openapi.json=$(srcdir)/web/openapi.json
CLEANFILES += generated/openapi_files.c
EXTRA_DIST += web/openapi.json
