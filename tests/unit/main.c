#include "base/address_space.h"
#include "base/options.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

int main(void) {
    address_space_reserve();
    options.java_home = options.jdk_home = CARAFE_DEFAULT_JDK;
    setenv("CK_DEFAULT_TIMEOUT", "60", 0);  // Check's four seconds are too few under sanitizers on a busy machine.
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
