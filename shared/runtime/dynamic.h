// Linking through java.lang.invoke: call sites, the constants that need Java code, and the VM's linker methods.
// Each returns NULL, 0 or false with an exception pending when it fails, and may collect.
#pragma once

#include "runtime/thread.h"

// Links `site` of `caller`, unless another thread does so first. The caller of `target` initializes its class.
MUST_CHECK bool call_site_link(Thread *t, Method *caller, CallSite *site);

// Links an invokedynamic of LambdaMetafactory, StringConcatFactory or ObjectMethods by generating a class, without
// method handles and without running any Java code but class loaders. Returns false, with nothing pending, for any
// other site and for every error case: those are the JDK's to handle. Only a loader's failure stays pending in a
// job, so that the loader is not asked twice. The builder calls this too.
MUST_CHECK bool call_site_link_directly(Thread *t, Method *caller, CallSite *site);

// Its last step: gives `site` a target without an appendix, unless it is settled. False if an error has settled it.
MUST_CHECK bool call_site_publish(CallSite *site, Method *target);

// Makes the object of a METHOD_TYPE, METHOD_HANDLE or DYNAMIC entry, for resolve_object. A dynamic constant may be
// null.
Ref dynamic_constant_new(Thread *t, Class *from, uint32_t index);

// If `declared`, a signature-polymorphic method, is one of the VM's linkers: the Method for `descriptor`, erased.
// Otherwise `declared` itself. Never fails or collects.
Method *linker_method(Method *declared, const Symbol *descriptor);

// The method that a call of `linker` goes on to; the linkTo methods drop their last argument, a MemberName.
// That has the injected field `vmtarget`, a Narrow Method; invokeBasic goes to handle.form.vmentry's.
// Collects only when it fails.
Method *linker_target(Thread *t, const Method *linker, const Slot *arguments);

// The target of `site`, which this links if need be, with its class initialized; NULL with an exception pending.
Method *call_site_ready_target(Thread *t, Method *caller, CallSite *site);

// Makes the pending exception, in a BootstrapMethodError unless it is an Error, what linking `site` throws. If that is
// a LinkageError, every later attempt throws it too.
void call_site_fail(Thread *t, Loader *loader, CallSite *site);
