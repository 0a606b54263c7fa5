kernel void count_with_host(volatile global atomic_uint *counters, uint count, uint rounds) {
    for (uint round = 0; round < rounds; round++)
        atomic_fetch_add_explicit(&counters[(get_global_id(0) + round) % count], 1, memory_order_relaxed,
                                  memory_scope_all_svm_devices);
}
