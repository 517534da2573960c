// The daemon's socket, which lies in the cache folder, and how a daemon comes to be behind it.
//
// Whoever finds no daemon binds and listens on its behalf, connects, and hands the listening socket to a new
// `carafed`. So messages queue up from the first moment, in order, and nobody waits for the daemon to start.
#pragma once

#include "base/common.h"

#define SOCKET_FILE "socket"

// Locked while the socket is replaced. Its size counts the starts since a daemon last proved to work.
#define STARTS_FILE "starts"

enum { INHERITED_LISTENER = 3 };  // The descriptor at which `carafed` finds its socket.

// Returns a non-blocking connection to this user's daemon, or -1. Then errno is ECONNREFUSED if none runs, EAGAIN if
// it takes no more connections, and EPERM if it is another user's.
int endpoint_connect(void);

// The same, but starts a daemon if none runs, unless the last ones all failed.
int endpoint_connect_or_start(void);

// Returns a listening socket that has taken the place of the one in `folder`, or -1.
int endpoint_listen(const char *folder);

// Whether so many daemons have failed of late that none is started for now.
bool endpoint_is_resting(void);

// Whether the other end of `socket` belongs to this user.
bool endpoint_peer_is_trusted(int socket);
