// The job's end of wire/attach.h: a thread that serves one tool at a time, and only those of the job's own user.
#pragma once

// Starts listening, unless the job does so already or was told not to. For the process's first thread, while that is
// running or not attached. May collect.
void attach_listener_start(void);

// Removes the socket of a killed process that had the same id, which the JDK's tools would try in vain. Same thread.
void attach_forget_stale_socket(void);
