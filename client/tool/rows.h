// Choosing and ordering the rows of a table, in place.
#pragma once

#include "client/tool/output.h"

// Text from A to Z, numbers from the largest, and missing values last. Equal rows keep their order.
void rows_sort(json_t *rows, const char *member);

// By its heading or member, as --sort names it. Ends the tool if there is none.
const Column *column_named(const char *name, const Column *columns);

// Applies --filter, --sort and --limit.
void rows_select(json_t *rows, const Invocation *invocation, const Column *columns);
