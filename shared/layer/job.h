// A job's dealings with the cache, from start to exit. None of it waits for the daemon, or prints.
#pragma once

#include "runtime/thread.h"
#include "wire/cache.h"

// Maps the layers that fit the command line, if there are any. Between address_space_reserve and vm_create.
// Returns NULL if the JDK layer is in use, else why not.
const char *job_attach(void);

// Between vm_create and vm_boot: drops what does not hold for this job, and arranges for its report at exit.
void job_start(Thread *t);

// Notes that a phase of the job, which `carafe why` shows by this name, ends now.
void job_end_phase(const char *name);

// For `carafe warm`, in place of all the above: asks for a layer with everything in the jars of options.class_path,
// and tells its key. False if no daemon has taken the request.
MUST_CHECK bool job_ask_for_whole_layer(Key *key);

// Tells the daemon that this job has crashed, unless it has native code of its own, which is the likelier cause.
void job_report_crash(void);
