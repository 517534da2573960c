#include "daemon/builds.h"

#include "daemon/builder_process.h"
#include "daemon/eviction.h"
#include "daemon/hints.h"
#include "daemon/log.h"
#include "wire/installation.h"
#include "wire/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAILURE_LIMIT = 3 };
#define REST_MICROS (INT64_C(60) * 60 * 1000000)

// The queued layers that can be built: an application's needs its JDK's to be published, or to come first.
#define BUILDABLE                                                                                                      \
    " FROM layers WHERE queued_at IS NOT NULL AND (jdk_key IS NULL OR EXISTS (SELECT 1 FROM layers AS jdk"             \
    "  WHERE jdk.key = layers.jdk_key AND (jdk.checksum IS NOT NULL OR jdk.queued_at IS NOT NULL)))"

static struct {
    Arena arena;
    const char *title;  // NULL if no build is under way.
    Key key, jdk_key;   // The second is empty for a JDK layer.
    JdkImage image;     // For a JDK layer.
    int64_t started_at;
} current;

static bool queue_may_hold_work = true;  // Spares each warm job's report a query.
static uint64_t started_count;

bool builds_are_allowed(const char *key) {
    return SQL_RUN("SELECT max(failures, rejections) < ? OR failed_at < ? FROM layers WHERE key = ?",
                   SQL_INTEGER(FAILURE_LIMIT), SQL_INTEGER(catalog_now() - REST_MICROS), SQL_TEXT(key));
}

void builds_queue(const char *key) {
    SQL_RUN("UPDATE layers SET queued_at = ? WHERE key = ? AND queued_at IS NULL", SQL_INTEGER(catalog_now()),
            SQL_TEXT(key));
    queue_may_hold_work = true;
}

void builds_ensure_jdk(const char *key) {
    if (!catalog_check(key, false) && builds_are_allowed(key)) builds_queue(key);
}

void builds_reject(const char *key, const char *reason) {
    if (!catalog_check(key, false)) return;
    AUTO_FREE char *error = text_format("a job rejected the layer: %s", reason);
    catalog_drop(key, error);
    SQL_RUN("UPDATE layers SET rejections = rejections + 1, failed_at = ?, error = ? WHERE key = ?",
            SQL_INTEGER(catalog_now()), SQL_TEXT(error), SQL_TEXT(key));
}

static void remove_drafts(void) {
    unlink(store_draft_name("layer").text);
    unlink(store_draft_name("hints").text);
}

static void end_current(void) {
    remove_drafts();
    current.title = NULL;
    arena_free(&current.arena);
    queue_may_hold_work = true;
}

// A failed build is not repeated until another job asks for it, and then with that job's hints.
static void record_failure(const char *error) {
    const char *key = current.key.text;
    log_line("failed to build the layer of %s: %s", current.title, error);
    int64_t failures =
        SQL_RUN("UPDATE layers SET failures = failures + 1, failed_at = ?, error = ? WHERE key = ? RETURNING failures",
                SQL_INTEGER(catalog_now()), SQL_TEXT(error), SQL_TEXT(key));
    if (failures > 1) hints_forget(key);  // The merged hints may be what the builder trips over.
}

// Whether what the build started from is still there: a layer may be dropped or evicted at any time.
static bool is_still_wanted(void) {
    return SQL_RUN("SELECT queued_at IS NOT NULL FROM layers WHERE key = ?", SQL_TEXT(current.key.text)) &&
           (!*current.jdk_key.text || catalog_check(current.jdk_key.text, false));
}

// Returns what went wrong, or NULL.
static const char *adopt(const Wire__BuildResult *result) {
    const char *key = current.key.text;
    bool built = result->outcome == WIRE__BUILD_RESULT__OUTCOME__BUILT;
    if (!built && result->outcome != WIRE__BUILD_RESULT__OUTCOME__UNCHANGED) return result->error;
    if (!built && !*current.jdk_key.text) return "the builder wrote no layer";
    const JdkImage *image = *current.jdk_key.text ? NULL : &current.image;
    if (built && !catalog_publish(key, store_draft_name("layer").text, result, image))
        return arena_format(&current.arena, "cannot publish the layer: %s", strerror(errno));
    rename(store_draft_name("hints").text, store_hints_name(key).text);
    hints_release(key, !built);
    if (!eviction_make_room(key)) {
        const char *too_large = "the layer does not fit in CARAFE_CACHE_MAX";
        catalog_drop(key, too_large);
        hints_forget(key);
        return too_large;
    }
    double seconds = (double)(monotonic_nanos() - current.started_at) / 1e9;
    if (built)
        log_line("built the layer of %s in %.2f s: %u classes", current.title, seconds, result->class_count);
    else
        log_line("found nothing to add to the layer of %s in %.2f s", current.title, seconds);
    SQL_RUN("UPDATE layers SET failures = 0, error = iif(rejections, error, NULL) WHERE key = ?", SQL_TEXT(key));
    return NULL;
}

static void on_built(const Wire__BuildResult *result) {
    const char *key = current.key.text;
    if (is_still_wanted()) {
        const char *error = adopt(result);
        if (error) {
            remove_drafts();  // They may have filled the disk, and the failure must be recorded to be bounded.
            hints_release(key, false);
            record_failure(error);
        }
        SQL_RUN("UPDATE layers SET queued_at = NULL, builds = builds + 1 WHERE key = ?", SQL_TEXT(key));
        if (hints_are_pending(key) && builds_are_allowed(key)) builds_queue(key);
    }
    database_commit();
    end_current();
}

static char *absolute(FileName name) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    return arena_format(&current.arena, "%s/%s", folder ? folder : ".", name.text);
}

static void add_application_paths(Wire__BuildRequest *request) {
    const char *key = current.key.text;
    request->jdk_layer_path = absolute(store_layer_name(current.jdk_key.text));
    if (catalog_check(key, false)) request->previous_layer_path = absolute(store_layer_name(key));
    if (access(store_hints_name(key).text, R_OK) == 0) request->previous_hints_path = absolute(store_hints_name(key));
    request->merged_hints_path = absolute(store_draft_name("hints"));
    Keys digests = hints_take(&current.arena, key);
    request->hint_paths = ARENA_ARRAY(&current.arena, char *, digests.count + 1);
    VECTOR_EACH (digest, &digests) {
        request->hint_paths[request->n_hint_paths++] = absolute(store_pending_name(key, digest->text));
    }
}

static void start(Key key, const Wire__BuildRequest *subject) {
    current.key = key;
    snprintf(current.jdk_key.text, sizeof current.jdk_key.text, "%s", subject->app ? subject->jdk->key : "");
    current.title = catalog_title(&current.arena, key.text);
    current.started_at = monotonic_nanos();
    started_count++;
    Wire__BuildRequest request = *subject;
    request.build_id = (char *)build_id;
    request.layer_path = absolute(store_draft_name("layer"));
    if (request.app)
        add_application_paths(&request);
    else
        current.image = store_read_image(request.jdk->home);
    log_line("building the layer of %s (%s), %s", current.title, key.text,
             *request.previous_layer_path ? "to add what jobs missed" : "which is missing");
    builder_start(&request, on_built);
}

static Wire__BuildRequest *subject_of(const char *key) {
    SQL_QUERY(row, "SELECT request FROM subjects WHERE key = ?", SQL_TEXT(key));
    return database_step(row) ? database_message(row, 0, &wire__build_request__descriptor) : NULL;
}

// Starts the first in the queue, or changes the queue so that another is first. Returns false if it is empty.
static bool try_next(void) {
    SCRATCH_ARENA(arena);
    Keys next = catalog_keys(&arena, "SELECT key" BUILDABLE " ORDER BY jdk_key IS NOT NULL, queued_at LIMIT 1",
                             SQL_ARGUMENTS());
    if (!next.count) return false;
    Key key = next.items[0];
    AUTO_MESSAGE Wire__BuildRequest *subject = subject_of(key.text);
    if (!subject || !subject->jdk)
        catalog_forget(key.text, "its entry in the catalog is damaged");
    else if (subject->app && !catalog_check(subject->jdk->key, false))
        builds_ensure_jdk(subject->jdk->key);
    else
        start(key, subject);
    return true;
}

void builds_advance(void) {
    while (!current.title && queue_may_hold_work) queue_may_hold_work = try_next();
}

void builds_interrupt(void) {
    builder_kill();
    end_current();
}

const char *builds_current(void) { return current.title; }
uint64_t builds_started(void) { return started_count; }

uint32_t builds_waiting(void) {
    return (uint32_t)SQL_RUN("SELECT count(*)" BUILDABLE " AND key != ?",
                             SQL_TEXT(current.title ? current.key.text : ""));
}
