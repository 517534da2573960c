// Choosing and ordering the rows of a table, in place.
#pragma once

#include "client/tool/output.h"

// Text from A to Z, numbers from the largest, and missing values last. Equal rows keep their order.
void rows_sort(json_t *rows, const char *member);

// Applies --filter, --sort and --limit. Ends the tool if --sort names no column.
void rows_select(json_t *rows, const Invocation *invocation, const Column *columns);
