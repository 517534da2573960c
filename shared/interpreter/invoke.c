// The five invoke instructions.
#include "classfile/opcodes.h"
#include "interpreter/execute.h"
#include "interpreter/interpreter.h"
#include "method_area/call_site.h"
#include "method_area/profile.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"
#include "runtime/upcalls.h"

BasicType invoke_result_type(const Method *method, const uint8_t *invoke) {
    const Symbol *descriptor = constant_member_descriptor(method->holder->file, read_u16(invoke + 1));
    return type_of_descriptor(descriptor_return_type(descriptor));
}

static inline bool lacks_wanted_profile(const MethodFrame *frame, const Method *target) {
    enum { CALLS_OF_A_BUSY_SITE = 24 };
    if (!target->code) return false;
    uint32_t calls = frame_profile(frame)[PROFILE_COUNT] & ~PROFILE_MANY_CLASSES;
    return calls >= CALLS_OF_A_BUSY_SITE && profile_is_thinner_than(target, calls);
}

static inline bool call_and_push(Thread *t, MethodFrame *frame, Method *target, BasicType result_type) {
    if (UNLIKELY(lacks_wanted_profile(frame, target))) compiler_needs_profile(target);
    Slot *arguments = frame->top -= target->argument_slots;
    Value result =
        LOAD_ACQUIRE(&target->code) ? compiled_call(t, target, arguments) : interpreter_call(t, target, arguments);
    if (UNLIKELY(t->exception)) return false;
    frame_push_value(frame, result_type, result);
    return true;
}

static __attribute__((noinline)) bool invoke_call_site(Thread *t, MethodFrame *frame) {
    Method *caller = frame->method;
    CallSite *site = method_call_site(caller, (uint32_t)(frame->pc - caller->info->code));
    Method *target = LOAD_ACQUIRE(&site->target);
    if (!target || !class_is_initialized(target->holder)) target = call_site_ready_target(t, caller, site);
    if (!target) return false;
    if (*frame->pc != OP_invokedynamic) {
        const Slot *receiver = frame->top - target->argument_slots + (site->appendix ? 1 : 0);
        if (!slot_ref(receiver)) {
            throw_null_pointer(t);
            return false;
        }
    }
    frame_profile(frame)[PROFILE_COUNT]++;
    if (site->appendix) *frame->top++ = slot_of_ref(*site->appendix);
    return call_and_push(t, frame, target, invoke_result_type(caller, frame->pc));
}

static COLD void throw_wrong_kind_of_method(Thread *t, Opcode opcode, const Method *method) {
    SCRATCH_ARENA(arena);
    const char *expectation = opcode == OP_invokestatic      ? "Expected static"
                              : opcode == OP_invokespecial   ? "Expected instance not static"
                              : opcode == OP_invokeinterface ? "Expected instance not static"
                                                             : "Expecting non-static";
    exception_throw(t, "java/lang/IncompatibleClassChangeError", "%s method '%s'", expectation,
                    method_external_name(&arena, method));
}

static COLD void throw_not_implemented(Thread *t, const Class *receiver, const Class *interface) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError",
                    "Class %s does not implement the requested interface %s", class_external_name(&arena, receiver),
                    class_external_name(&arena, interface));
}

static COLD void throw_not_a_subtype(Thread *t, const Class *receiver, const Class *caller) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IllegalAccessError",
                    "Receiver class %s must be the current class or a subtype of interface %s",
                    class_external_name(&arena, receiver), class_external_name(&arena, caller));
}

// The verifier lets any reference pass for an interface, so these two check the receiver.
static Method *select_interface_method(Thread *t, Class *caller, uint32_t index, Method *resolved, Class *receiver) {
    uint32_t class_index = caller->file->constants[index].member.owner;
    Class *interface = resolved_entry(caller, class_index);
    if (class_is_subtype(receiver, interface)) return class_select_method(receiver, resolved);
    throw_not_implemented(t, receiver, interface);
    return NULL;
}

static Method *select_special_method(Thread *t, Class *caller, uint32_t index, Method *resolved, Class *receiver) {
    if (UNLIKELY(class_is_interface(caller)) && resolved->name->text[0] != '<' && !class_is_subtype(receiver, caller)) {
        throw_not_a_subtype(t, receiver, caller);
        return NULL;
    }
    return resolved->dispatch_index == NO_DISPATCH_INDEX && resolved->name->text[0] == '<'
               ? resolved
               : resolve_special_target(caller, index, resolved);
}

static Method *select_by_receiver(Thread *t, MethodFrame *frame, uint32_t index, Method *resolved) {
    Ref receiver = slot_ref(frame->top - resolved->argument_slots);
    if (UNLIKELY(!receiver)) {
        throw_null_pointer(t);
        return NULL;
    }
    Class *klass = object_class(receiver);
    Class *caller = frame->method->holder;
    if (*frame->pc == OP_invokespecial) {
        frame_profile(frame)[PROFILE_COUNT]++;
        return select_special_method(t, caller, index, resolved, klass);
    }
    profile_note_class(frame_profile(frame), narrow(klass));
    if (*frame->pc == OP_invokeinterface) return select_interface_method(t, caller, index, resolved, klass);
    return class_select_method(klass, resolved);
}

bool execute_invoke(Thread *t, MethodFrame *frame) {
    Opcode opcode = *frame->pc;
    if (opcode == OP_invokedynamic) return invoke_call_site(t, frame);
    Class *caller = frame->method->holder;
    uint32_t index = read_u16(frame->pc + 1);
    Method *method = resolved_entry(caller, index);
    if (UNLIKELY(!method)) method = resolve_method(t, caller, index);
    if (UNLIKELY(!method)) return false;
    if (UNLIKELY((opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))) {
        throw_wrong_kind_of_method(t, opcode, method);
        return false;
    }
    if (opcode == OP_invokestatic) {
        if (!class_initialize(t, method->holder)) return false;
        frame_profile(frame)[PROFILE_COUNT]++;
    } else {
        if (UNLIKELY(method_needs_call_site(method))) return invoke_call_site(t, frame);
        method = select_by_receiver(t, frame, index, method);
        if (UNLIKELY(!method)) return false;
    }
    return call_and_push(t, frame, method, method->return_type);
}
