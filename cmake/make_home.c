// Run by the build: makes the home for the default JDK (wire/home.h) in the folder given, which lies beside `bin`.
#include "wire/home.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A home that is right is kept, since jobs may be running in it.
static void remove_if_for_other_jdk(const char *home) {
    AUTO_FREE char *link = text_format("%s/" HOME_JDK_LINK, home);
    char jdk[sizeof CARAFE_DEFAULT_JDK + 1] = "";
    if (readlink(link, jdk, sizeof jdk - 1) > 0 && strcmp(jdk, CARAFE_DEFAULT_JDK) != 0) CHECK(home_remove(home));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    remove_if_for_other_jdk(arguments[1]);
    if (home_make(arguments[1], CARAFE_DEFAULT_JDK, "../../../bin")) return 0;
    perror(arguments[1]);
    return 1;
}
