// The tool's requests, but for WAIT and STOP, which are about the connection and the daemon themselves.
#pragma once

#include "proto/daemon.pb-c.h"

#include <stdbool.h>

// Does what `request` asks, and replies on `socket`.
void requests_answer(int socket, const Wire__Request *request);

// Tells the tool what the daemon is doing, with the catalog committed for it to read.
void requests_send_state(int socket, bool final);

// Empties the cache if the catalog has failed, and starts the next build.
void requests_settle(void);
