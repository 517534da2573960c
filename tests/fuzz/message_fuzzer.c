// A message on its way through the daemon, from the socket to the catalog, with a builder that answers at once.
#include "daemon/builder_process.h"
#include "daemon/builds.h"
#include "daemon/catalog.h"
#include "daemon/eviction.h"
#include "daemon/intake.h"
#include "daemon/requests.h"
#include "daemon/state/schema.h"
#include "tests/fuzz/fuzz.h"
#include "wire/home.h"
#include "wire/message.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char *scratch;
static int job_end, daemon_end, cache, first_folder;

void builder_start(const Wire__BuildRequest *request, BuilderDone *done) {
    Wire__BuildResult result = WIRE__BUILD_RESULT__INIT;
    result.outcome = request->app ? (uint8_t)*request->app->title % 3 : WIRE__BUILD_RESULT__OUTCOME__BUILT;
    CHECK(store_write(request->layer_path, (Bytes){0}));
    done(&result);
}

void builder_kill(void) {}

static void remove_scratch(void) { home_remove(scratch); }

int LLVMFuzzerInitialize(UNUSED int *count, UNUSED char ***arguments) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    job_end = ends[0];
    daemon_end = ends[1];
    first_folder = open(".", O_RDONLY);
    scratch = text_format("%s/carafe-fuzz-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    CHECK(mkdtemp(scratch));
    atexit(remove_scratch);
    AUTO_FREE char *folder = text_format("%s/cache", scratch);  // Cleaning looks at the folders beside it.
    CHECK(mkdir(folder, S_IRWXU) == 0 && database_open(":memory:", true));
    AUTO_FREE char *libraries = text_format("%s/lib", scratch), *image = text_format("%s" JDK_IMAGE, scratch);
    CHECK(mkdir(libraries, S_IRWXU) == 0 && store_write(image, (Bytes){0}));  // The seeds name it as their JDK.
    cache = open(folder, O_RDONLY);
    database_script(CATALOG_SCHEMA);
    return 0;
}

static void deliver(Bytes packet) {
    if (send(job_end, packet.data, packet.length, 0) < 0) return;
    AUTO_MESSAGE Wire__Envelope *envelope = message_receive(daemon_end);
    switch (envelope ? envelope->content_case : WIRE__ENVELOPE__CONTENT__NOT_SET) {
    case WIRE__ENVELOPE__CONTENT_HELLO: intake_hello(envelope->hello); break;
    case WIRE__ENVELOPE__CONTENT_REPORT: intake_report(envelope->report); break;
    case WIRE__ENVELOPE__CONTENT_REQUEST: requests_answer(daemon_end, envelope->request); break;
    default: break;
    }
    UNUSED AUTO_MESSAGE Wire__Envelope *reply = message_receive(job_end);
    CHECK(!database_error());  // That would empty the cache for everyone.
    builds_advance();
    CHECK(!database_error());
}

// An input is a series of packets, with "~~" between them.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    CHECK(fchdir(cache) == 0);
    for (const uint8_t *end = data + length, *next; data < end; data = next + 2) {
        next = memmem(data, (size_t)(end - data), "~~", 2) ?: end;
        deliver((Bytes){data, (size_t)(next - data)});
    }
    eviction_clean();
    CHECK(folder_bytes(".") == 0 && fchdir(first_folder) == 0);
    return 0;
}
