// Bytecode verification by type checking (JVMS 4.10.1), for class files of version 50 and later.
#pragma once

#include "classfile/classfile.h"

// The verifier's view of other classes. It asks only where the JVMS needs a class loaded, and in `java`'s order.
typedef struct VerifierHost {
    void *context;

    // The class that `name` means to the class under verification, loaded but not linked; or NULL if loading failed,
    // which ends verification with VERIFY_ABORTED. A class is an opaque token that the other members take.
    const void *(*load)(void *context, const Symbol *name);
    const void *current;  // The class under verification.

    const ClassFile *(*file_of)(const void *klass);
    const void *(*super_of)(const void *klass);  // NULL for java/lang/Object.
    bool (*same_package)(const void *one, const void *other);
} VerifierHost;

typedef enum VerifyResult { VERIFY_PASSED, VERIFY_REJECTED, VERIFY_ABORTED } VerifyResult;

// Checks every method of `file`. Fills `error` for VERIFY_REJECTED, which for a file of version 50 is not the last
// word: `java` then tries the old verifier.
MUST_CHECK VerifyResult verify_class(const ClassFile *file, const VerifierHost *host, ClassError *error);
