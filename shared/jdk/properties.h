// The system properties that come from the VM and its command line, and other facts about the VM.
#pragma once

// The class library's version in full, such as "17.0.15+6". Never collects.
const char *jdk_version(void);
