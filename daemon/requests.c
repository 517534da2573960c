#include "daemon/requests.h"

#include "daemon/builds.h"
#include "daemon/catalog.h"
#include "daemon/eviction.h"
#include "daemon/log.h"
#include "daemon/state/settings.h"
#include "wire/message.h"

#include <unistd.h>

void requests_settle(void) {
    builds_advance();
    if (!database_error()) return;
    builds_interrupt();
    catalog_start_afresh();
}

static void send_reply(int socket, Wire__Reply reply) {
    database_inspect(false);
    reply.queued = builds_waiting();
    database_commit();
    requests_settle();
    reply.pid = getpid();
    if (builds_current()) reply.building = (char *)builds_current();
    reply.cache_limit = setting_cache_limit();
    Wire__Envelope envelope = WIRE__ENVELOPE__INIT;
    envelope.content_case = WIRE__ENVELOPE__CONTENT_REPLY;
    envelope.reply = &reply;
    if (!message_send(socket, &envelope) && reply.final) log_line("a command went away before its reply");
}

void requests_send_state(int socket, bool final) {
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.final = final;
    send_reply(socket, reply);
}

static void verify(Arena *arena, Wire__Reply *reply) {
    database_commit();
    database_inspect(true);
    // Applications first: a damaged JDK layer takes theirs with it, and those are not to be called damaged.
    Keys keys = catalog_keys(arena, "SELECT key FROM layers WHERE checksum IS NOT NULL ORDER BY jdk_key IS NULL",
                             SQL_ARGUMENTS());
    reply->checked = keys.count;
    reply->damaged = ARENA_ARRAY(arena, char *, keys.count + 1);
    VECTOR_EACH (key, &keys) {
        if (!catalog_check(key->text, true))
            reply->damaged[reply->n_damaged++] = (char *)catalog_title(arena, key->text);
    }
    if (database_error()) reply->damaged[reply->n_damaged++] = "the catalog, and so all layers";
}

void requests_answer(int socket, const Wire__Request *request) {
    SCRATCH_ARENA(arena);
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.final = true;
    if (request->action == WIRE__REQUEST__ACTION__EVICT && key_is_valid(request->key)) {
        catalog_forget(request->key, "asked to evict it");
    } else if (request->action == WIRE__REQUEST__ACTION__CLEAN) {
        builds_interrupt();
        eviction_clean();
    } else if (request->action == WIRE__REQUEST__ACTION__VERIFY) {
        verify(&arena, &reply);
    }
    requests_settle();
    send_reply(socket, reply);
}
