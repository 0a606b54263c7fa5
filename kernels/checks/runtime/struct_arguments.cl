// RECORD is a struct or a union. PARTS lists its members, each as an expression with an index `i` below a
// count.
typedef RECORD Record;

#define PUT(value) out[field++ * items + item] = (value)
#define PART(member, count) i = item % (count), PUT(member);

static void put_parts(global long *out, uint field, uint item, uint items, const Record *record) {
    uint i;
    PARTS
}

kernel void take_structs(global long *out, Record first, char between, Record second, uint items) {
    uint item = get_global_id(0), field = 0, i;
    Record *record = &first;
#if CHANGES
    // An argument is each item's own copy.
    i = item % FIRST_COUNT;
    FIRST_MEMBER = item;
#endif
    PARTS
    PUT(between);
    put_parts(out, field, item, items, &second);
}
