#include "base/common.h"

int main(void) { UNIMPLEMENTED("the launcher"); }
