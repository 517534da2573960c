// The module graph of an application with a module path. Resolving it reads files, so it cannot be in the boot heap:
// each job resolves it again. The builder needs it all the same, to load and to check access as a job will.
#pragma once

#include <stdio.h>

// Starts the class library in a child process, with `options`, and returns its description of the graph.
// Call when the JDK's layer is mapped, before vm_create.
FILE *module_graph_resolve(void);

// Defines those modules here, without Java objects. modules_reset takes them away again.
void module_graph_define(FILE *description);

// Fails the build unless the module path's files are as the application's key says, and will stay recognizably so.
void module_graph_check_files(void);
