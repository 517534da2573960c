// The java.lang.Class objects of classes. Nothing here collects or needs a Thread.
#pragma once

#include "heap/heap.h"

// Gives a new class its mirror; false if the heap is full. An array takes its protection domain from its component.
// Until mirrors_start this does nothing.
MUST_CHECK bool mirror_create(Class *klass, Ref protection_domain, Ref class_data);

// Likewise for a class of a slot and its arrays, which a layer brings without mirrors so that they can be collected.
MUST_CHECK bool mirror_recreate(const Class *klass, Ref protection_domain) __attribute__((nonnull));

// Makes the mirrors of the classes that had to be loaded before `class_class`, java.lang.Class, was complete.
void mirrors_start(Class *class_class);

// Stores in the mirror of `klass`, and in those of its arrays, what its loader and module now have for Java objects;
// and in its own the protection domain. Writes only what differs.
void mirror_bind(const Class *klass, Ref protection_domain);

Ref mirror_protection_domain(const Class *klass);
