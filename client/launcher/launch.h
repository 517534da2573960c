// What the launcher does in a VM that has booted.
#pragma once

#include "client/launcher/command_line.h"
#include "runtime/thread.h"

// Prints what `launch` asks for, or runs the program's main method. Returns the exit status; an exception that main
// did not catch is still pending.
int launch_run(Thread *t, const Launch *launch);
