// SIZES stores what the image's shape has of width, height, depth, layers and dimensions. ORDERS and TYPES
// turn a constant into the host's number for it.
#define IS(name, number) answer == (name) ? (number):
#define PUT(value) out[field++] = (int)(value)

kernel void ask_image(global int *out, ACCESS IMAGE image) {
    uint field = 0;
    int answer = get_image_channel_order(image);
    PUT(ORDERS - 1);
    answer = get_image_channel_data_type(image);
    PUT(TYPES - 1);
    SIZES;
}
