// Runs a fuzz target on each file that is named, in a build without libFuzzer.
#include "tests/fuzz/fuzz.h"
#include "wire/message.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int count, char **arguments) {
    LLVMFuzzerInitialize(&count, &arguments);
    for (int i = 1; i < count; i++) {
        AUTO_CLOSE int file = open(arguments[i], O_RDONLY);
        struct stat status;
        CHECK(file >= 0 && fstat(file, &status) == 0);
        AUTO_FREE uint8_t *data = checked_allocation(malloc(MAX(status.st_size, 1)));
        CHECK(read(file, data, status.st_size) == status.st_size);
        LLVMFuzzerTestOneInput(data, status.st_size);
    }
    printf("ran %d inputs\n", count - 1);
    return EXIT_SUCCESS;
}
