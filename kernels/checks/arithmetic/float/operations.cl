// OPERATIONS lists the operations of a menu, and WIDTH is their vector width. One kernel serves them all,
// since each kernel costs a driver more to build than many operations do. A launch's second dimension runs
// through neighbouring operations, and each fills its own part of the output.
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#if WIDTH == 1
#define VECTOR(name) name
#else
#define VECTOR(name) JOIN(name, WIDTH)
#endif

// Vectors of three are packed, as the host has them.
#if WIDTH == 3
#define LOAD(type, from) vload3(item, (global const type *)from)
#define STORE(type, value) vstore3(value, place, (global type *)out)
#else
#define LOAD(type, from) ((global const VECTOR(type) *)from)[item]
#define STORE(type, value) ((global VECTOR(type) *)out)[place] = (value)
#endif

// For operations in one floating type T. MASK is the signed integer of its size.
#define A LOAD(T, first)
#define B LOAD(T, second)
#define C LOAD(T, third)
#define B_INT LOAD(int, second)
#define AS_MASK(value) JOIN(as_, VECTOR(MASK))(value)

#define OPERATION(number, statement)                                                                         \
    case number:                                                                                             \
        statement;                                                                                           \
        break;

kernel void apply(global uint *out, global const uint *first, global const uint *second,
                  global const uint *third, uint items, uint first_operation) {
    uint item = get_global_id(0), row = get_global_id(1), place = row * items + item;
    if (item >= items)
        return;
#ifdef T
    // For the results that built-ins give through a pointer.
    VECTOR(T) part;
    VECTOR(int) whole;
#endif
    switch (first_operation + row) { OPERATIONS }
}
