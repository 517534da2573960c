// Undoing what an application's layer predicts about the class path.
#include "compiler/compiler.h"
#include "layer/contents.h"
#include "method_area/call_site.h"
#include "method_area/loader_slot.h"
#include "runtime/resolve.h"

static bool is_unclaimed(const Class *klass) { return klass && class_state(class_element(klass)) == CLASS_CACHED; }

// An entry whose class is loaded has resolved to the right thing, and running code may rely on it staying so.
static void forget_resolutions(Class *klass) {
    const ClassFile *file = klass->file;
    for (uint32_t i = 1; klass->resolved && i < file->constant_count; i++) {
        if (constant_is_member(file->tags[i]) && is_unclaimed(klass->resolved[file->constants[i].member.owner]))
            klass->resolved[i] = NULL;
    }
    for (uint32_t i = 1; klass->resolved && i < file->constant_count; i++) {
        if (file->tags[i] == CONSTANT_CLASS && is_unclaimed(klass->resolved[i])) klass->resolved[i] = NULL;
    }
}

static void unlink_call_sites(Class *klass) {
    for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        for (CallSite *site = method_call_sites(method); site && site->bci != UINT32_MAX; site++) {
            if (site->target && is_unclaimed(site->target->holder)) site->target = NULL;
        }
    }
}

// A slot's code trusts the declared types of the fields and methods that it uses.
static void mark_slot_if_stale(LoaderSlot *slot) {
    TABLE_EACH (entry, &slot->predictions) slot->is_stale |= class_is_stale(widen(entry->value));
}

static bool holds_stale_code(const Code *code) {
    for (const Narrow *method = code->inlined; *method; method++) {
        const Class *holder = ((const Method *)widen(*method))->holder;
        if (class_is_stale(holder) || (holder->loader->slot && holder->loader->slot->is_stale)) return true;
    }
    return false;
}

static bool needs_stale_entry(const PathEntry *entry) {
    TABLE_EACH (need, &entry->needs) {
        if (((const PathEntry *)widen(need->value))->is_stale) return true;
    }
    return false;
}

// Returns whether any entry is stale and not yet dropped.
static bool spread_staleness(void) {
    bool has_news = false;
    for (bool again = true; again;) {
        again = false;
        VECTOR_EACH (entry, &layer_contents.class_path) {
            if (!(*entry)->is_stale && needs_stale_entry(*entry)) again = (*entry)->is_stale = true;
            has_news |= (*entry)->is_stale && !(*entry)->is_dropped;
        }
    }
    return has_news;
}

// A generated class keeps its entries, which no name would find again; it is unreachable unless it has been claimed.
static void distrust(Thread *t, UNUSED void *context) {
    layer_status.distrusted = true;
    if (!spread_staleness()) return;
    for (Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        if (!klass->file || klass->generated_for || !class_is_stale(klass)) continue;
        if (is_unclaimed(klass)) {
            klass->resolved = NULL;
            klass->nest_host = NULL;
        }
        forget_resolutions(klass);
        unlink_call_sites(klass);
    }
    VECTOR_EACH (loader, &layer_contents.slots) mark_slot_if_stale((*loader)->slot);
    compiler_invalidate(t, holds_stale_code);
    VECTOR_EACH (entry, &layer_contents.class_path) (*entry)->is_dropped = (*entry)->is_stale;
}

void layer_distrust(Thread *t) { safepoint_run(t, distrust, NULL); }
