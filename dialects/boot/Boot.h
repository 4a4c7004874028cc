#pragma once

#include "dialects/Mlir.h"

#include "dialects/boot/BootDialect.h.inc"

#define GET_OP_CLASSES
#include "dialects/boot/BootOps.h.inc"
