noinst_LIBRARIES += libdb.a
libdb_a_SOURCES = \
	db/backup.c db/backup.h \
	db/corruption.c db/corruption.h \
	db/database.c db/database.h \
	db/days.c db/days.h \
	db/history.c db/history.h \
	db/interner.c db/interner.h \
	db/job_queue.c db/job_queue.h \
	db/ledger.c db/ledger.h \
	db/migrations.c \
	db/packing.c db/packing.h \
	db/ranges.c db/ranges.h \
	db/records.c db/records.h \
	db/schema.c db/schema.h \
	db/sql.c db/sql.h \
	db/store.c db/store.h \
	db/tidy.c db/tidy.h
DB_LIBS = libdb.a $(SQLITE_LIBS) $(ZLIB_LIBS) $(SYSTEMD_LIBS)
