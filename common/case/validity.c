#include "common/case/validity.h"

#include <sys/param.h>

enum { MAX_IMAGE_SIDE = 1 << 30, MAX_PADDING = 4096, COLOUR_SIZE = 16 };

/* One end of a transfer. */
typedef struct {
    const Buffer *buffer;
    size_t offset, pitch, height;
} End;

static bool is_svm(const Buffer *buffer) {
    return buffer->kind >= BUFFER_COARSE_SVM;
}

static const char *plain_flaw(const Buffer *buffer) {
    return buffer->on_host && buffer->origin != ORIGIN_WRITTEN ? "origin" : NULL;
}

static const char *part_flaw(const Buffer *buffer) {
    const Buffer *parent = buffer->parent;
    if (!parent || parent->number >= buffer->number || parent->kind != BUFFER_PLAIN || parent->on_host ||
        buffer->parent_offset + buffer_size(buffer) > buffer_size(parent))
        return "parent";
    return buffer->guarded || buffer->initial.kind != DATA_NONE ? "initial" : NULL;
}

static const char *image_flaw(const Buffer *buffer) {
    const Image *image = &buffer->image;
    if (!image_format_is_valid(image->format) || buffer->type != image_element_type(image->format))
        return "channel_type";
    size_t count = image_pixel_elements(image->format);
    for (unsigned d = 0; d < 3; d++)
        if (image->size[d] > (d < image_dimensions(image->shape) ? MAX_IMAGE_SIDE : 1) ||
            __builtin_mul_overflow(count, image->size[d], &count))
            return "size";
    if (count != buffer->count || buffer->guarded)
        return "size";
    if (image->shape == IMAGE_1D_BUFFER && buffer->origin != ORIGIN_WRITTEN)
        return "origin";
    return MAX(image->row_padding, image->slice_padding) > MAX_PADDING ? "row_padding" : NULL;
}

static const char *svm_flaw(const Buffer *buffer) {
    const Buffer *target = buffer->points_into;
    if (target && (target->number >= buffer->number || !is_svm(target) || buffer->type != TYPE_ULONG ||
                   buffer->initial.kind != DATA_BYTES))
        return "points_into";
    return buffer->origin != ORIGIN_WRITTEN ? "origin" : NULL;
}

/* Each of these says whether a kind of buffer can be this end of a step. `other` is NULL for a fill. */

static bool plain_takes(const Step *step, End own, const Buffer *other) {
    if (!other)
        return !own.buffer->on_host && !step->transfer.rows;
    return step->transfer.mapped ? own.buffer->on_host != other->on_host &&
                                       (!step->transfer.rows || other->kind == BUFFER_IMAGE)
                                 : !(own.buffer->on_host && other->on_host);
}

static bool image_takes(const Step *step, End own, const Buffer *other) {
    const Transfer *moved = &step->transfer;
    const Image *image = &own.buffer->image;
    size_t pixel = image_pixel_size(image->format), row = image_row_size(image);
    bool is_box = moved->rows && moved->slices && own.pitch == row && own.height == image->size[1] &&
                  own.offset % pixel == 0 && moved->size % pixel == 0 &&
                  own.offset % row + moved->size <= row &&
                  own.offset / row % own.height + moved->rows <= own.height;
    if (!other)
        return is_box && step->pattern_size == COLOUR_SIZE;
    if (other->kind == BUFFER_IMAGE)
        return is_box && !moved->mapped && other->image.format.order == image->format.order &&
               other->image.format.type == image->format.type;
    /* Only the host's memory may have padding. */
    bool is_source = moved->from == own.buffer;
    size_t pitch = is_source ? moved->to_pitch : moved->from_pitch,
           height = is_source ? moved->to_height : moved->from_height;
    return is_box && (other->on_host ? pitch >= moved->size && height >= moved->rows
                                     : pitch == moved->size && height == moved->rows);
}

static bool svm_takes(const Step *step, End own, const Buffer *other) {
    const Transfer *moved = &step->transfer;
    if (moved->rows || (moved->adds && (own.offset | moved->from_offset | moved->size) % sizeof(uint32_t)))
        return false;
    return !other || other->on_host || (is_svm(other) && !moved->mapped);
}

static const struct {
    const char *(*flaw)(const Buffer *buffer);
    bool (*takes)(const Step *step, End own, const Buffer *other);
} rules[BUFFER_KIND_COUNT] = {
    [BUFFER_PLAIN] = {plain_flaw, plain_takes},  [BUFFER_PART] = {part_flaw, plain_takes},
    [BUFFER_IMAGE] = {image_flaw, image_takes},  [BUFFER_COARSE_SVM] = {svm_flaw, svm_takes},
    [BUFFER_FINE_SVM] = {svm_flaw, svm_takes},   [BUFFER_ATOMIC_SVM] = {svm_flaw, svm_takes},
    [BUFFER_SYSTEM_SVM] = {svm_flaw, svm_takes},
};

const char *buffer_flaw(const Buffer *buffer) {
    bool takes_pointer = buffer->origin == ORIGIN_COPIED || buffer->origin == ORIGIN_HOST_PTR;
    if (!buffer->count)
        return "count";
    if (buffer->pinned && !buffer->on_host)
        return "pinned";
    if (takes_pointer && (buffer->initial.kind != DATA_BYTES || buffer->guarded))
        return "origin";
    if ((buffer->on_host && buffer->kind != BUFFER_PLAIN) ||
        (buffer->parent && buffer->kind != BUFFER_PART) || (buffer->parent_offset && !buffer->parent) ||
        (buffer->points_into && !is_svm(buffer)))
        return "kind";
    return rules[buffer->kind].flaw(buffer);
}

static bool stays_inside(const Transfer *moved, End end) {
    size_t rows_before, last;
    return end.buffer && (!moved->rows || end.pitch) &&
           !__builtin_mul_overflow(MAX(moved->slices, 1) - 1, end.height, &rows_before) &&
           !__builtin_add_overflow(rows_before, MAX(moved->rows, 1) - 1, &rows_before) &&
           !__builtin_mul_overflow(rows_before, end.pitch, &last) &&
           !__builtin_add_overflow(last, end.offset + moved->size, &last) && last <= buffer_size(end.buffer);
}

static End destination(const Transfer *moved) {
    return (End){moved->to, moved->to_offset, moved->to_pitch, moved->to_height};
}

static const char *transfer_flaw(const Step *step) {
    const Transfer *moved = &step->transfer;
    End to = destination(moved),
        from = {moved->from, moved->from_offset, moved->from_pitch, moved->from_height};
    if (!stays_inside(moved, to))
        return "to";
    if (step->kind == STEP_FILL)
        return !moved->from && rules[moved->to->kind].takes(step, to, NULL) ? NULL : "to";
    if (!stays_inside(moved, from) || !rules[moved->from->kind].takes(step, from, moved->to) ||
        !rules[moved->to->kind].takes(step, to, moved->from))
        return "from";
    return moved->adds && (!moved->from->on_host || moved->to->kind != BUFFER_ATOMIC_SVM) ? "adds" : NULL;
}

static bool has_event(const Step *step) {
    return step->kind <= STEP_USER_EVENT && !step->transfer.mapped && !step->transfer.adds;
}

static bool waits_are_sound(const Case *test, const Step *step) {
    size_t number = step_number(test, step);
    for (size_t i = 0; i < step->wait_count; i++) {
        bool completes = step->kind == STEP_SIGNAL || (step->kind == STEP_CALLBACK && i > 0);
        if (step->waits[i] >= number || !has_event(test->steps[step->waits[i]]) ||
            (completes && test->steps[step->waits[i]]->kind != STEP_USER_EVENT))
            return false;
    }
    return step->wait_count || step->kind <= STEP_USER_EVENT;
}

const char *step_flaw(const Case *test, const Step *step) {
    const Transfer *moved = &step->transfer;
    if (!waits_are_sound(test, step))
        return "waits";
    if (step->kind == STEP_TRANSFER || step->kind == STEP_FILL)
        return transfer_flaw(step);
    if (step->kind != STEP_STATUS && step->kind != STEP_CALLBACK)
        return moved->from || moved->to ? "to" : NULL;
    size_t size = step->kind == STEP_STATUS ? sizeof(int32_t) : sizeof(CallbackRecord);
    return stays_inside(moved, destination(moved)) && moved->to->on_host && moved->size == size ? NULL : "to";
}
