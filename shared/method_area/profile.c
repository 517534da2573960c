#include "method_area/profile.h"

#include "base/lock.h"
#include "base/vector.h"
#include "classfile/bytecode.h"
#include "method_area/loader.h"

// Counts stay clear of the flag in PROFILE_COUNT, however many runs are added up.
enum { COUNT_LIMIT = 1 << 28 };

static Lock lock = LOCK_INITIALIZER;
static Arena list_arena;
static VECTOR(Narrow) profiled_methods;

static COLD ProfileCell *make_profile(Method *method) {
    LOCK_SCOPE(&lock);
    if (method->profile) return method->profile;
    Loader *loader = method->holder->loader;
    if (loader->kind != LOADER_CUSTOM || address_is_layered(method))
        VECTOR_PUSH(&list_arena, &profiled_methods, narrow(method));
    STORE_RELEASE(&method->profile, ARENA_ARRAY(&loader->state, ProfileCell, profile_length(method)));
    return method->profile;
}

ProfileCell *profile_of(Method *method) {
    ProfileCell *cells = LOAD_ACQUIRE(&method->profile);
    return cells ? cells : make_profile(method);
}

void profiles_visit(void (*visit)(Method *method, void *context), void *context) {
    LOCK_SCOPE(&lock);
    VECTOR_EACH (place, &profiled_methods) {
        Method *method = widen(*place);
        if (!method->holder->loader->is_dead) visit(method, context);
    }
}

bool profile_has_classes(uint8_t opcode) {
    return opcode == OP_invokevirtual || opcode == OP_invokeinterface || opcode == OP_checkcast ||
           opcode == OP_instanceof;
}

static ProfileCell add_counts(ProfileCell one, ProfileCell other) {
    ProfileCell flags = (one | other) & PROFILE_MANY_CLASSES;
    return flags | MIN((one & ~PROFILE_MANY_CLASSES) + (other & ~PROFILE_MANY_CLASSES), COUNT_LIMIT);
}

void profile_add(const Method *method, ProfileCell *sum, const ProfileCell *cells) {
    const uint8_t *code = method->info->code;
    for (uint32_t bci = 0, length; bci < method->info->code_length; bci += length) {
        length = bytecode_length(code, bci);
        bool has_classes = profile_has_classes(code[bci]);
        for (uint32_t i = bci; i < bci + length; i++) {
            bool is_class = has_classes && (i == bci + PROFILE_FIRST_CLASS || i == bci + PROFILE_SECOND_CLASS);
            if (!is_class) sum[i] = add_counts(sum[i], cells[i]);
            if (is_class && cells[i]) profile_note_class(sum + bci, cells[i]);
        }
    }
    for (uint32_t i = method->info->code_length; i < profile_length(method); i++) sum[i] = add_counts(sum[i], cells[i]);
}

static ProfileCell *copy_profile(Arena *arena, const Method *method, const ProfileCell *cells) {
    return arena_copy(arena, cells, profile_length(method) * sizeof(ProfileCell));
}

// A class that a hint could not name has left only the flag for more classes than there are cells.
static bool has_unnamed_receiver(const uint8_t *at, const ProfileCell *cells) {
    return (*at == OP_invokevirtual || *at == OP_invokeinterface) && cells[PROFILE_COUNT] & PROFILE_MANY_CLASSES &&
           !cells[PROFILE_SECOND_CLASS];
}

void profile_keep(Method *method) {
    static Arena constant = {.source = 1 + SECTION_CONSTANT};
    const MethodInfo *info = method->info;
    ProfileCell *unnamed = &method->profile[info->code_length + PROFILE_UNNAMED];
    BYTECODE_EACH (bci, info->code, 0, info->code_length) {
        if (has_unnamed_receiver(info->code + bci, method->profile + bci))
            *unnamed = add_counts(*unnamed, method->profile[bci] & ~PROFILE_MANY_CLASSES);
    }
    method->kept_profile = narrow(copy_profile(&constant, method, method->profile));
}

const ProfileCell *profile_for_compiler(Arena *arena, const Method *method) {
    const ProfileCell *own = LOAD_ACQUIRE(&method->profile), *kept = widen(method->kept_profile);
    if (!own || !kept) return own ? own : kept;
    ProfileCell *sum = copy_profile(arena, method, kept);
    BYTECODE_EACH (bci, method->info->code, 0, method->info->code_length) {
        if (own[bci] && has_unnamed_receiver(method->info->code + bci, sum + bci)) sum[bci] &= ~PROFILE_MANY_CLASSES;
    }
    profile_add(method, sum, own);
    return sum;
}
