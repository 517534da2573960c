#include "method_area/call_site.h"

#include "classfile/bytecode.h"
#include "method_area/loader.h"
#include <string.h>

// VarHandle's access methods, which are all that is polymorphic there, start with one of these.
static bool is_access_mode(const Symbol *name) {
    static const char *const prefixes[] = {"get", "set", "compareAnd", "weakCompareAnd"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!strncmp(name->text, prefixes[i], strlen(prefixes[i]))) return name != SYMBOL("getClass");
    }
    return false;
}

// Goes by names, because sites exist before anything is resolved.
static bool is_call_site(const ClassFile *file, const uint8_t *at) {
    if (*at == OP_invokedynamic) return true;
    if (*at != OP_invokevirtual && *at != OP_invokespecial) return false;
    uint16_t index = read_u16(at + 1);
    const Symbol *owner = constant_symbol(file, file->constants[index].member.owner);
    const Symbol *name = constant_member_name(file, index);
    if (owner == SYMBOL("java/lang/invoke/VarHandle")) return is_access_mode(name);
    return owner == SYMBOL("java/lang/invoke/MethodHandle") &&
           (name == SYMBOL("invoke") || name == SYMBOL("invokeExact"));
}

// Returns how many sites there are, and fills in `sites` unless that is NULL.
static uint32_t list_sites(const Method *method, CallSite *sites) {
    const MethodInfo *info = method->info;
    uint32_t count = 0;
    for (uint32_t bci = 0; bci < info->code_length; bci += bytecode_length(info->code, bci)) {
        if (!is_call_site(method->holder->file, info->code + bci)) continue;
        if (sites) sites[count].bci = bci;
        count++;
    }
    return count;
}

static COLD CallSite *make_sites(Method *method) {
    CallSite *sites = ARENA_ARRAY(&method->holder->loader->state, CallSite, list_sites(method, NULL) + 1);
    sites[list_sites(method, sites)].bci = UINT32_MAX;
    return PUBLISH_ONCE(&method->call_sites, sites);
}

CallSite *method_call_site(Method *method, uint32_t bci) {
    CallSite *site = method_call_sites(method);
    if (!site) site = make_sites(method);
    while (site->bci < bci) site++;
    CHECK(site->bci == bci);
    return site;
}
