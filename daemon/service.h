// `carafed --service`: a daemon that a service manager starts, not a job.
#pragma once

#include "base/common.h"

// Whether the socket is the service manager's (sd_listen_fds(3)), and so outlasts this process.
bool service_is_activated(void);

// Enters the cache folder that the environment names, and has its socket at INHERITED_LISTENER; a daemon that was
// behind it leaves. Ends the process if it cannot.
void service_start(void);
