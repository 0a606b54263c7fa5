noinst_LIBRARIES += libdb.a
libdb_a_SOURCES = \
	db/backup.c db/backup.h \
	db/card_history.c db/card_history.h \
	db/cases.c db/cases.h \
	db/chart.c db/chart.h \
	db/compress.c db/compress.h \
	db/corruption.c db/corruption.h \
	db/daemon_state.c db/daemon_state.h \
	db/database.c db/database.h \
	db/days.c db/days.h \
	db/export.c db/export.h \
	db/export_format.c db/export_format.h \
	db/fault_history.c db/fault_history.h \
	db/grid.c db/grid.h \
	db/history.c db/history.h \
	db/interner.c db/interner.h \
	db/json_writer.c db/json_writer.h \
	db/migrations.c \
	db/old_evidence.c db/old_evidence.h \
	db/outcome_row.c db/outcome_row.h \
	db/period.c db/period.h \
	db/readings.c db/readings.h \
	db/records.c db/records.h \
	db/recovery.c db/recovery.h \
	db/replays.c db/replays.h \
	db/result_detail.c db/result_detail.h \
	db/retention.c db/retention.h \
	db/run_list.c db/run_list.h \
	db/schema.c db/schema.h \
	db/series.c db/series.h \
	db/sql.c db/sql.h \
	db/stats.c db/stats.h \
	db/store.c db/store.h \
	db/work_queue.c db/work_queue.h
DB_LIBS = libdb.a $(SQLITE_LIBS) $(ZLIB_LIBS) $(SYSTEMD_LIBS)
