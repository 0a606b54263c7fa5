noinst_LIBRARIES += libdb.a
libdb_a_SOURCES = \
	db/backup.c db/backup.h \
	db/cases.c db/cases.h \
	db/cells.c db/cells.h \
	db/chart.c db/chart.h \
	db/corruption.c db/corruption.h \
	db/database.c db/database.h \
	db/days.c db/days.h \
	db/export.c db/export.h \
	db/export_format.c db/export_format.h \
	db/fault_history.c db/fault_history.h \
	db/grid.c db/grid.h \
	db/history.c db/history.h \
	db/interner.c db/interner.h \
	db/work_queue.c db/work_queue.h \
	db/daemon_state.c db/daemon_state.h \
	db/migrations.c \
	db/packing.c db/packing.h \
	db/period.c db/period.h \
	db/ranges.c db/ranges.h \
	db/records.c db/records.h \
	db/run_list.c db/run_list.h \
	db/schema.c db/schema.h \
	db/series.c db/series.h \
	db/spelling.c db/spelling.h \
	db/sql.c db/sql.h \
	db/store.c db/store.h \
	db/subject.c db/subject.h \
	db/tidy.c db/tidy.h
DB_LIBS = libdb.a $(SQLITE_LIBS) $(ZLIB_LIBS) $(SYSTEMD_LIBS)
