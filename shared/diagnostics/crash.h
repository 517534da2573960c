// What a job does when the VM or native code crashes in it.
#pragma once

// From now on, a fatal signal (and so `fatal` too) prints the crashed thread's Java and native frames, writes the same
// to carafe_crash_<pid>.log, tells the daemon, and ends the process with SIGABRT, as `java` ends.
// Call it before signals_start, whose handler of SIGBUS passes on what is not its business.
void crash_reports_start(void);
