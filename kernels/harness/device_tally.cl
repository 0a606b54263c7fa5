// Comparisons made on the device. common/tally.h has the same layout and says how the host judges it.
#define TALLY_LANES 4096
#define TALLY_RECORDS 32

typedef struct {
    ulong planted_bits;
    uint planted_count, record_count;
    ulong records[TALLY_RECORDS][3];
    uint compared[TALLY_LANES], mismatched[TALLY_LANES], refuted[TALLY_LANES];
    uint low_bits[TALLY_LANES], high_bits[TALLY_LANES];
} Tally;

// `planted` is the place of the mismatch that proves that a mismatch would be seen.
void tally_mismatch(global Tally *tally, ulong planted, ulong where, ulong expected, ulong actual) {
    ulong bits = expected ^ actual;
    if (where == planted) {
        if (atomic_inc(&tally->planted_count) == 0)
            tally->planted_bits = bits;
        return;
    }
    uint lane = where % TALLY_LANES;
    uint refuted =
        (actual != (ulong)(long)as_int((uint)expected) ? 1 : 0) | (actual != (uint)expected ? 2 : 0);
    atomic_or(&tally->refuted[lane], refuted);
    atomic_or(&tally->low_bits[lane], (uint)bits);
    atomic_or(&tally->high_bits[lane], (uint)(bits >> 32));
    if (atomic_inc(&tally->mismatched[lane]) == 0) {
        uint slot = atomic_inc(&tally->record_count);
        if (slot < TALLY_RECORDS) {
            tally->records[slot][0] = where;
            tally->records[slot][1] = expected;
            tally->records[slot][2] = actual;
        }
    }
}

void tally_compare(global Tally *tally, ulong planted, ulong where, ulong expected, ulong actual) {
    if (actual != expected)
        tally_mismatch(tally, planted, where, expected, actual);
}

// Each item, or each group, calls this once with the number of its comparisons.
void tally_count(global Tally *tally, ulong item, uint compared) {
    atomic_add(&tally->compared[item % TALLY_LANES], compared);
}
