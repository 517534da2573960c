// The tool's side of a conversation with the daemon.
#pragma once

#include "wire/message.h"

enum { ANSWER_MILLIS = 10000, NO_TIME_LIMIT = -1 };

// Sends a request, with a `key` or NULL, on a connection of wire/endpoint.h. Returns the reply's envelope, or NULL with
// errno at ETIMEDOUT if none comes within `millis`, and at something else if the daemon is gone or never was.
Wire__Envelope *daemon_request(int connection, Wire__Request__Action action, const char *key, int millis);

// The next reply, likewise.
Wire__Envelope *daemon_await(int connection, int millis);

// Has the daemon, if one runs, bring the catalog up to date. Returns as daemon_request does, and also counts a daemon
// that takes no connections as timed out.
Wire__Envelope *daemon_sync(void);

// Has the daemon change the cache, starting one if need be. Ends the tool if that fails.
Wire__Envelope *daemon_order(Wire__Request__Action action, const char *key);
