noinst_LIBRARIES += libdb.a
libdb_a_SOURCES = \
	db/database.c db/database.h \
	db/history.c db/history.h \
	db/job_queue.c db/job_queue.h \
	db/migrations.c \
	db/records.h \
	db/schema.c db/schema.h \
	db/sql.c db/sql.h \
	db/store.c db/store.h
DB_LIBS = libdb.a $(SQLITE_LIBS) $(SYSTEMD_LIBS)
