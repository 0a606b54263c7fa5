#include "report/c_memory.h"

#include <sys/param.h>

#include "report/c_data.h"

static const char *const origin_flags[] = {"0", "CL_MEM_COPY_HOST_PTR", "CL_MEM_USE_HOST_PTR",
                                           "CL_MEM_ALLOC_HOST_PTR"};

static const char *name_of(const TextList *names, const Buffer *buffer) {
    return names->items[buffer->number];
}

static const char *map_flags(const Transfer *moved) {
    return moved->to->on_host ? "CL_MAP_READ"
           : moved->discards  ? "CL_MAP_WRITE_INVALIDATE_REGION"
                              : "CL_MAP_WRITE";
}

static void create_plain(Text *out, const TextList *names, const Buffer *buffer) {
    const char *name = name_of(names, buffer);
    if (buffer->on_host)
        text_printf(out, "    create_%s(&%s);\n", buffer->pinned ? "pinned" : "on_host", name);
    else
        text_printf(out, "    create_%s(&%s, %s);\n",
                    buffer->origin == ORIGIN_COPIED || buffer->origin == ORIGIN_HOST_PTR ? "from_pointer"
                                                                                         : "on_device",
                    name, origin_flags[buffer->origin]);
}

static void create_part(Text *out, const TextList *names, const Buffer *buffer) {
    text_printf(out, "    create_part(&%s, &%s, %zu);\n", name_of(names, buffer),
                name_of(names, buffer->parent), buffer->parent_offset);
}

static void create_image(Text *out, const TextList *names, const Buffer *buffer) {
    const Image *image = &buffer->image;
    text_printf(out,
                "    create_image(&%s, &(Image){CL_MEM_OBJECT_IMAGE%s, {CL_%s, CL_%s}, CL_MEM_%s | %s,\n"
                "                 .size = {%zu, %zu, %zu}, .pixel = %zu, .padding = {%zu, %zu}});\n",
                name_of(names, buffer), image_shape_names[image->shape],
                channel_order_names[image->format.order], channel_type_names[image->format.type],
                image_access_names[image->access], origin_flags[buffer->origin], image->size[0],
                image->size[1], image->size[2], image_pixel_size(image->format), image->row_padding,
                image->slice_padding);
}

static void create_svm(Text *out, const TextList *names, const Buffer *buffer) {
    static const char *const needs[BUFFER_KIND_COUNT] = {[BUFFER_COARSE_SVM] = "COARSE_GRAIN_BUFFER",
                                                         [BUFFER_FINE_SVM] = "FINE_GRAIN_BUFFER",
                                                         [BUFFER_ATOMIC_SVM] = "ATOMICS",
                                                         [BUFFER_SYSTEM_SVM] = "FINE_GRAIN_SYSTEM"};
    if (buffer->points_into)
        text_printf(out, "    point_into(&%s, &%s);\n", name_of(names, buffer),
                    name_of(names, buffer->points_into));
    text_printf(out, "    create_svm(&%s, CL_DEVICE_SVM_%s);\n", name_of(names, buffer), needs[buffer->kind]);
}

/* These two leave the call open. */

static void begin_run(Text *out, const TextList *names, const char *function, const Transfer *moved) {
    text_printf(out, "    %s(&%s, %zu, &%s, %zu, %zu", function, name_of(names, moved->from),
                moved->from_offset, name_of(names, moved->to), moved->to_offset, moved->size);
}

static void begin_box(Text *out, const TextList *names, const char *function, const Transfer *moved) {
    text_printf(
        out,
        "    %s((Corner){&%s, %zu, %zu, %zu},\n                 (Corner){&%s, %zu, %zu, %zu}, %zu, %zu, %zu",
        function, name_of(names, moved->from), moved->from_offset, moved->from_pitch,
        moved->from_height * moved->from_pitch, name_of(names, moved->to), moved->to_offset, moved->to_pitch,
        moved->to_height * moved->to_pitch, moved->size, moved->rows, MAX(moved->slices, 1));
}

static void transfer_plain(Text *out, const TextList *names, const Transfer *moved) {
    if (moved->rows)
        begin_box(out, names, "transfer_box", moved);
    else
        begin_run(out, names, moved->mapped ? "transfer_mapped" : "transfer", moved);
}

static void transfer_image(Text *out, const TextList *names, const Transfer *moved) {
    begin_box(out, names, moved->mapped ? "transfer_mapped_image" : "transfer_image", moved);
}

static void transfer_svm(Text *out, const TextList *names, const Transfer *moved) {
    begin_run(out, names,
              moved->adds     ? "add_on_host"
              : moved->mapped ? "transfer_mapped_svm"
                              : "transfer_svm",
              moved);
}

static const struct {
    void (*create)(Text *out, const TextList *names, const Buffer *buffer);
    void (*transfer)(Text *out, const TextList *names, const Transfer *moved);
    const char *argument, *fill; /* macros of the template */
} kinds[BUFFER_KIND_COUNT] = {
    [BUFFER_PLAIN] = {create_plain, transfer_plain, "BUFFER", "FILL"},
    [BUFFER_PART] = {create_part, transfer_plain, "BUFFER", "FILL"},
    [BUFFER_IMAGE] = {create_image, transfer_image, "BUFFER", "FILL_IMAGE"},
    [BUFFER_COARSE_SVM] = {create_svm, transfer_svm, "SVM", "FILL_SVM"},
    [BUFFER_FINE_SVM] = {create_svm, transfer_svm, "SVM", "FILL_SVM"},
    [BUFFER_ATOMIC_SVM] = {create_svm, transfer_svm, "SVM", "FILL_SVM"},
    [BUFFER_SYSTEM_SVM] = {create_svm, transfer_svm, "SVM", "FILL_SVM"},
};

void c_add_creation(Text *out, const TextList *names, const Buffer *buffer) {
    kinds[buffer->kind].create(out, names, buffer);
}

void c_add_buffer_argument(Text *out, const TextList *names, const Buffer *buffer) {
    text_printf(out, "%s(%s)", kinds[buffer->kind].argument, name_of(names, buffer));
}

void c_add_transfer(Text *out, const TextList *names, const Step *step) {
    const Transfer *moved = &step->transfer;
    kinds[MAX(moved->from->kind, moved->to->kind)].transfer(out, names, moved);
    text_printf(out, "%s%s);\n", moved->mapped ? ", " : "", moved->mapped ? map_flags(moved) : "");
}

void c_add_fill(Text *out, const TextList *names, const Step *step) {
    const Transfer *moved = &step->transfer;
    text_printf(out, "    %s(%s, %zu, %zu, ", kinds[moved->to->kind].fill, name_of(names, moved->to),
                moved->to_offset, moved->size);
    if (moved->rows)
        text_printf(out, "%zu, %zu, ", moved->rows, moved->slices);
    c_add_values(out, 1, step->pattern, step->pattern_size);
    text_add(out, ");\n");
}
