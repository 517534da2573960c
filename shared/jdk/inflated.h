// Deflated streams whose contents a layer holds anyway, the class files of custom loaders: java.util.zip.Inflater
// copies those instead of inflating them. They are found by content, so nothing about them needs validating.
#pragma once

#include "base/common.h"

// For the builder. `deflated` is exactly one raw stream; `inflated` lies in the constant section.
void inflated_add(Bytes deflated, Bytes inflated);
