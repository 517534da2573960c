#include "runtime/failures.h"

#include "base/lock.h"
#include "base/options.h"

void failure_record(Loader *loader, const void *key, Ref error) {
    static Lock lock = LOCK_INITIALIZER;
    if (options.building_layer) return;
    LOCK_SCOPE(&lock);
    if (!failure_find(loader, key)) table_put(&loader->failures, &loader->state, key, loader_root_new(loader, error));
}
