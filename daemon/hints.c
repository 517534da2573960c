#include "daemon/hints.h"

#include "daemon/log.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// For each application. What a job says beyond the first limit, a later job will say again.
enum { PENDING_LIMIT = 16, SETTLED_LIMIT = 64 };

static int64_t count_pending(const char *key) {
    return SQL_RUN("SELECT count(*) FROM hints WHERE key = ? AND state = 'pending'", SQL_TEXT(key));
}

static Keys digests_with_files(Arena *arena, const char *key) {
    return catalog_keys(arena, "SELECT digest FROM hints WHERE key = ? AND state != 'settled' ORDER BY rowid",
                        SQL_ARGUMENTS(SQL_TEXT(key)));
}

static void remove_files(const char *key, Keys digests) {
    VECTOR_EACH (digest, &digests) unlink(store_pending_name(key, digest->text).text);
}

bool hints_are_pending(const char *key) { return count_pending(key) > 0; }

void hints_add(const char *key, Bytes hints) {
    Key digest = key_of(hints.data, hints.length);
    if (SQL_RUN("SELECT 1 FROM hints WHERE key = ? AND digest = ?", SQL_TEXT(key), SQL_TEXT(digest.text)) ||
        count_pending(key) >= PENDING_LIMIT)
        return;
    if (!store_write(store_pending_name(key, digest.text).text, hints)) {
        log_line("cannot keep a job's hints: %s", strerror(errno));
        return;
    }
    SQL_RUN("INSERT INTO hints (key, digest) VALUES (?, ?)", SQL_TEXT(key), SQL_TEXT(digest.text));
}

// Hints are written unsynced, and anyone may damage a file: the builder gets only what a job really sent.
static bool is_intact(const char *key, const char *digest) {
    return store_has_checksum(store_pending_name(key, digest).text, digest);
}

Keys hints_take(Arena *arena, const char *key) {
    Keys waiting = digests_with_files(arena, key), taken = {0};
    VECTOR_EACH (digest, &waiting) {
        if (is_intact(key, digest->text)) {
            VECTOR_PUSH(arena, &taken, *digest);
        } else {
            unlink(store_pending_name(key, digest->text).text);
            SQL_RUN("DELETE FROM hints WHERE key = ? AND digest = ?", SQL_TEXT(key), SQL_TEXT(digest->text));
        }
    }
    SQL_RUN("UPDATE hints SET state = 'taken' WHERE key = ? AND state = 'pending'", SQL_TEXT(key));
    return taken;
}

void hints_release(const char *key, bool added_nothing) {
    SCRATCH_ARENA(arena);
    remove_files(key, catalog_keys(&arena, "SELECT digest FROM hints WHERE key = ? AND state = 'taken'",
                                   SQL_ARGUMENTS(SQL_TEXT(key))));
    SQL_RUN(added_nothing ? "UPDATE hints SET state = 'settled' WHERE key = ? AND state = 'taken'"
                          : "DELETE FROM hints WHERE key = ? AND state = 'taken'",
            SQL_TEXT(key));
    SQL_RUN("DELETE FROM hints WHERE rowid IN (SELECT rowid FROM hints WHERE key = ? AND state = 'settled'"
            "  ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            SQL_TEXT(key), SQL_INTEGER(SETTLED_LIMIT));
}

void hints_unsettle(const char *key) {
    SQL_RUN("DELETE FROM hints WHERE key = ? AND state = 'settled'", SQL_TEXT(key));
}

void hints_forget(const char *key) {
    SCRATCH_ARENA(arena);
    remove_files(key, digests_with_files(&arena, key));
    unlink(store_hints_name(key).text);
    SQL_RUN("DELETE FROM hints WHERE key = ?", SQL_TEXT(key));
}

bool hints_own_file(const char *key, const char *name) {
    if (strcmp(name, store_hints_name(key).text) == 0)
        return SQL_RUN("SELECT 1 FROM layers WHERE key = ?", SQL_TEXT(key));
    SCRATCH_ARENA(arena);
    Keys digests = digests_with_files(&arena, key);
    VECTOR_EACH (digest, &digests) {
        if (strcmp(name, store_pending_name(key, digest->text).text) == 0) return true;
    }
    return false;
}
