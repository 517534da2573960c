// Which JDK a job uses, and the folder that stands in for that JDK as java.home, so that child JVMs are Carafe's too.
//
// A home has the JDK's shape. It consists of symbolic links into the JDK, but for these:
//   bin/java         the `carafe` executable itself, so that whoever resolves it finds this home
//   bin/javac, ...   links to `java`, which acts by the name that it is called by
//   lib/carafe/bin   a link to the folder with Carafe's programs
//   lib/carafe/jdk   a link to the JDK
// HotSpot and its launcher are left out. The build makes the home for the default JDK, as `jdk` beside `bin`.
// Those for other JDKs are made on demand in the cache folder, where cleaning and eviction leave them alone.
#pragma once

#include "base/arena.h"

#define HOME_PROGRAMS_LINK "lib/carafe/bin"
#define HOME_JDK_LINK "lib/carafe/jdk"
#define CACHED_HOME_PREFIX "jdk-"

// The JDK whose class library is used, as options.jdk_home wants it: the first of CARAFE_JDK, the JDK of the home that
// this program lies in, JAVA_HOME if that is a JDK 17 or a home, and the default.
// NULL if CARAFE_JDK names no JDK 17; JDK_REFUSAL is the format of the message, given that variable's value.
const char *jdk_choose(Arena *arena);
#define JDK_REFUSAL "CARAFE_JDK is %s, which is not a JDK 17"

// The absolute path of the home for `jdk`. NULL if the build made none and the cache cannot or may not hold one.
const char *home_find(Arena *arena, const char *jdk, bool may_use_cache);

// Makes the home at `path`, or brings it up to date. `programs` is absolute, or relative to the home's lib/carafe.
// Several processes may do so at once: bin/java comes last. Sets errno on failure.
MUST_CHECK bool home_make(const char *path, const char *jdk, const char *programs);

// Removes the home, and nothing that its links lead to.
bool home_remove(const char *path);
