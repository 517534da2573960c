// Signals that Java code handles. The process's first thread, which has nothing else to do, delivers them.
#pragma once

// Makes writes to a closed pipe or past the file size limit fail instead of ending the process. Call before the VM
// starts, in a process that goes on to call signals_serve; in any other, signals keep the effect that they have.
void signals_start(void);

// From now on QUIT prints the stacks of all threads, and tools can see the job. Call once the VM has booted.
void signals_allow_thread_dumps(void);

// Hands signals to their Java handlers until the process ends. The calling thread is not attached.
_Noreturn void signals_serve(void);
