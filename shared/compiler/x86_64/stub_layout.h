// The numbers that stubs.S shares with C. stubs.c checks each against its struct or enum.
#pragma once

#define THREAD_TOP_FRAME 48
#define THREAD_EXCEPTION 56
#define THREAD_THIN_LOCK 64
#define THREAD_REENTERED 72
#define THREAD_REENTRIES 80

#define OBJECT_STATUS 4
#define INFLATED_BIT 2
#define PAYLOAD_SHIFT 6
#define THIN_OWNER_MASK (-4096 | 3)

#define MONITOR_SIZE 40  // Its owner comes first.
#define MONITOR_REENTRIES 16
#define MONITOR_WAITERS 24
#define OWNER_MASK (~2)

#define CLASS_SUPERS 32
#define CLASS_SUPERS_MASK 36
#define CLASS_SUPERS_MULTIPLIER 40
#define CLASS_DEPTH 48
#define CLASS_KIND 49
#define CLASS_COMPONENT 72
#define DEPTH_NOT_IN_DISPLAY 8
#define FIRST_KIND_WITHOUT_INSTANCES 4
#define KIND_OF_REFERENCE_ARRAYS 6

// An ExitFrame, from the frame pointer of the stub that made it.
#define EXIT_RECORD (-32)
#define EXIT_REGISTERS (-16)
#define EXIT_STACK_POINTER (-8)
#define EXIT_KIND 2

#define SAVED_REGISTERS_SIZE 256  // Also of ArgumentRegisters: each register has 8 bytes, by number.

// Rows of runtime_calls.def.
#define ROW_MONITOR_ENTER 6
#define ROW_MONITOR_EXIT 7
#define ROW_INTERPRET 8
#define ROW_DEOPTIMIZE 9
#define ROW_UNWIND 10
#define ROW_STRESS 11
#define ROW_NOT_IMPLEMENTED 12
#define ROW_MONITORS 255  // Past the functions: the address of `monitors`.

#define SLOW_PATH_ENTRY_SIZE 16  // The rows before ROW_INTERPRET each have an entry to STUB_SLOW_PATH.
