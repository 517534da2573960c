// Stands in for carafe-builder. A layer is 100 KiB that begin with the merged hints, and those are all hints in a row.
//
// The JDK's home is the test's folder. Each run adds a line to the file `builds` there, and a file `hang`, `crash`,
// `fail` or `babble` there makes it do that: `hang` until the file is gone.
#include "proto/builder.pb-c.h"
#include "wire/installation.h"
#include "wire/listing.h"
#include "wire/message.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const Wire__BuildRequest *request;
static char merged[16 * 1024];

static bool is_told_to(const char *behaviour) {
    AUTO_FREE char *path = text_format("%s/%s", request->jdk->home, behaviour);
    return access(path, F_OK) == 0;
}

static void append_to(const char *path, const char *text, size_t file_size) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    CHECK(write_fully(file, (Bytes){(const uint8_t *)text, strlen(text)}));
    CHECK(!file_size || ftruncate(file, (off_t)file_size) == 0);
}

// Returns whether the file, but for its padding, has something new.
static bool merge(const char *path) {
    char hints[1024] = {0};
    AUTO_CLOSE int file = open(path, O_RDONLY);
    CHECK(read(file, hints, sizeof hints - 1) > 0);
    hints[strcspn(hints, " ")] = '\0';
    if (strstr(merged, hints)) return false;
    size_t length = strlen(merged);
    snprintf(merged + length, sizeof merged - length, "%s", hints);
    return true;
}

static bool merge_hints(void) {
    CHECK(access(request->jdk_layer_path, R_OK) == 0);
    if (*request->previous_hints_path) merge(request->previous_hints_path);
    bool has_news = !*request->previous_layer_path;
    for (size_t i = 0; i < request->n_hint_paths; i++) has_news |= merge(request->hint_paths[i]);
    append_to(request->merged_hints_path, merged, 0);
    return has_news;
}

int main(void) {
    request = message_read(STDIN_FILENO, &wire__build_request__descriptor);
    CHECK(request && strcmp(request->build_id, build_id) == 0);
    const char *title = request->app ? request->app->title : "JDK";
    AUTO_FREE char *journal = text_format("%s/builds", request->jdk->home);
    AUTO_FREE char *line = text_format("%s\n", title);
    append_to(request->layer_path, "", 0);
    append_to(journal, line, 0);
    while (is_told_to("hang")) usleep(5000);
    if (is_told_to("crash")) raise(SIGKILL);
    if (is_told_to("babble")) return puts("\xff\xff nonsense") < 0;

    Wire__BuildResult result = WIRE__BUILD_RESULT__INIT;
    if (is_told_to("fail")) {
        result.error = "told to fail";
    } else if (request->app && !merge_hints()) {
        result.outcome = WIRE__BUILD_RESULT__OUTCOME__UNCHANGED;
    } else {
        append_to(request->layer_path, merged, 100 * KIB);
        result.outcome = WIRE__BUILD_RESULT__OUTCOME__BUILT;
        result.code_bytes = 4096;
    }
    SCRATCH_ARENA(arena);
    const char *source = request->app ? request->app->class_path[0] : "jrt:/java.base";
    const char *row[CLASS_CELLS] = {arena_format(&arena, "mock.%s", title), "app", source, "yes", "3", "2"};
    Bytes listing = listing_pack(&arena, (Cells){row, CLASS_CELLS, CLASS_CELLS}, CLASS_CELLS);
    result.classes = (ProtobufCBinaryData){listing.length, (uint8_t *)listing.data};
    result.class_count = 1;
    return message_write(STDOUT_FILENO, &result.base) ? EXIT_SUCCESS : EXIT_FAILURE;
}
