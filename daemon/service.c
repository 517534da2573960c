#include "daemon/service.h"

#include "daemon/log.h"
#include "wire/cache.h"
#include "wire/endpoint.h"
#include "wire/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool service_is_activated(void) { return strtol(getenv("LISTEN_PID") ?: "0", NULL, 10) == getpid(); }

void service_start(void) {
    const char *folder = cache_folder_create();
    if (!folder) log_and_exit("%s", cache_problem() ?: "there is no cache folder");
    int listener = service_is_activated() ? INHERITED_LISTENER : endpoint_listen(folder);
    if (listener < 0 || dup2(listener, INHERITED_LISTENER) < 0 || chdir(folder) != 0)
        log_and_exit("cannot listen in %s: %s", folder, strerror(errno));
    if (listener != INHERITED_LISTENER) close(listener);
    // By this file, the daemons of later builds know the folder as one to clear away.
    UNUSED AUTO_CLOSE int starts = open(STARTS_FILE, O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
}
