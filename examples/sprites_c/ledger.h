// An allocator that keeps count.
#ifndef SPRITES_LEDGER_H
#define SPRITES_LEDGER_H

#include <varve/varve.h>

typedef struct Ledger {
    size_t held; // In bytes.
    size_t peak;
} Ledger;

VarveAllocator ledger_allocator(Ledger* ledger);

#endif
