// Which layers a command line may use, and the keys that name them. The job and the builder both work these out.
#pragma once

#include "base/arena.h"
#include "wire/cache.h"

// The JDK of `options`, on this CPU. Its content is no part of the key: see jdk_is_as_stamped.
Wire__Jdk *identify_jdk(Arena *arena);

// The application that `options` launch; NULL if they launch nothing.
Wire__App *identify_application(Arena *arena, const Wire__Jdk *jdk);

// The key that the other members of `application` imply.
Key application_key(const Wire__Jdk *jdk, const Wire__App *application);

// Why `options` rule out every layer, or an application's layer, in words; NULL if they do not.
const char *obstacle_to_layers(Arena *arena);
const char *obstacle_to_application_layer(Arena *arena);

// Whether an application's layer takes this property into its module graph.
bool is_module_option(const char *property);
