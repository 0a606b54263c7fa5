#define POSITION(d) (get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d))
#define STORE(value) out[field++ * items + place] = (value)
#define STORE_XYZ(function) STORE(function(0)), STORE(function(1)), STORE(function(2))

kernel void record_linear_ids(global uint *out, uint items) {
    size_t place = POSITION(0) + get_global_size(0) * (POSITION(1) + get_global_size(1) * POSITION(2)),
           field = 0;
    if (place >= items)
        return;
    STORE(get_global_linear_id());
    STORE(get_local_linear_id());
    STORE_XYZ(get_global_id);
    STORE_XYZ(get_local_size);
    STORE_XYZ(get_enqueued_local_size);
    STORE_XYZ(get_num_groups);
}
