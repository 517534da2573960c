// `carafe warm JAR...`: has a layer built from all that the jars hold, without running any of it. The first run of any
// application with those jars borrows that layer.
#pragma once

// `jars` ends with NULL. Returns the exit status.
int warm_jars(char **jars);
