// The index keeps the struct in memory, and the barriers keep its stores apart.
typedef struct {
    int words[3];
    short16 other;
    ushort16 sum;
} Record;

kernel void lanes_in_struct(global ushort16 *out) {
    local ushort16 first[8];
    local int16 second[8];
    uint item = get_global_id(0);
    Record record = {{1}, (short16)(1), (ushort16)(0)};
    first[item] = (ushort16)(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    record.sum = (ushort16)(1) + first[1];
    record.other = (short16)(1);
    second[item] = (int16)(record.words[item]);
    barrier(CLK_LOCAL_MEM_FENCE);
    record.sum += convert_ushort16(second[0]);
    out[item] = record.sum;
}
