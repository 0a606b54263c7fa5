kernel void count_launch(global uint *launches) {
    ++*launches;
}
