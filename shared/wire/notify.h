// A job's one-way messages. Each call starts a daemon if none answers, and waits neither for that nor for a reply.
// It prints nothing and leaves behind no descriptor and no child. One thread at a time.
#pragma once

#include "base/common.h"
#include "proto/daemon.pb-c.h"

enum { REPORT_MISS_LIMIT = 500 };

// Both return whether the message was queued. If so, the daemon acts on it before any later command of the tool.
bool notify_hello(Wire__Hello *hello);
bool notify_report(Wire__Report *report);
