// What a unit test file provides. Each tests/unit/*_test.c becomes one program, linked with the whole VM.
#pragma once

#include <check.h>

// Called with the address space reserved and options.jdk_home set. Each test then runs in a process of its own.
Suite *test_suite(void);
