// HotSpot's attach protocol, by which jstack, jmap, jcmd and `carafe stack` talk to a job.
//
// A client makes the trigger file, in the job's working folder or in /tmp, and sends SIGQUIT. The job then listens on
// the socket. A request is the version, an operation and three arguments, each ending in a NUL. The answer is a line
// with 0 or an error's number, and then text until the job hangs up.
#pragma once

#define ATTACH_VERSION "1"
#define ATTACH_TRIGGER ".attach_pid%d"
#define ATTACH_SOCKET "/tmp/.java_pid%d"

enum { ATTACH_ARGUMENTS = 3, ATTACH_FAILED = 1, ATTACH_BAD_VERSION = 101 };
