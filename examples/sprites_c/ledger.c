#include "ledger.h"

#include <stdlib.h>
#include <string.h>

// C99 has no aligned_alloc, so this takes more, and notes just before the block where that began.
static void* allocate(size_t size, size_t alignment, void* user) {
    Ledger* const ledger = user;
    char* const start = malloc(sizeof start + alignment + size);
    if (start == NULL) {
        return NULL;
    }
    char* block = start + sizeof start;
    block += (alignment - (uintptr_t)block % alignment) % alignment;
    memcpy(block - sizeof start, &start, sizeof start);

    ledger->held += size;
    if (ledger->held > ledger->peak) {
        ledger->peak = ledger->held;
    }
    return block;
}

static void deallocate(void* block, size_t size, size_t alignment, void* user) {
    Ledger* const ledger = user;
    char* start;
    (void)alignment;
    memcpy(&start, (char*)block - sizeof start, sizeof start);
    free(start);
    ledger->held -= size;
}

VarveAllocator ledger_allocator(Ledger* ledger) {
    return (VarveAllocator){allocate, deallocate, ledger};
}
