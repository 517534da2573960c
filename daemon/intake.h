// What the daemon does with jobs' messages. It takes them as hints, and ignores those that make no sense.
#pragma once

#include "proto/daemon.pb-c.h"

void intake_hello(const Wire__Hello *hello);
void intake_report(const Wire__Report *report);
