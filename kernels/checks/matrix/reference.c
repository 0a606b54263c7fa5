#include "kernels/checks/matrix/reference.h"

#include "kernels/checks/support/operands.h"

/* The numbers of the kernel's random words. */
enum { FIRST_OF_A = 0, FIRST_OF_B = 8, FIRST_OF_D = 16 };
enum { WARP = 32, WARP_GROUP = 128 };

typedef struct {
    const MatrixInstruction *instruction;
    const Streams *streams;
    OperandBits bits;
    uint32_t step;
} Product;

OperandBits reference_operands(const MatrixInstruction *instruction) {
    OperandBits bits = instruction->format->exact;
    if (!instruction_has_known_layout(instruction)) {
        bits.shared = bits.varied;
        bits.varied = 0;
    }
    return bits;
}

static uint64_t random_of(const Product *product, size_t item, uint32_t number) {
    return random_bits(type_bits(format_word(product->instruction->format)),
                       streams_counter(product->streams, 0, item, product->step), product->streams->key,
                       number);
}

static uint64_t factor_word(const Product *product, size_t item, uint32_t number) {
    uint32_t bytes = mix_bits(product->streams->start + product->step);
    uint8_t common = (uint8_t)(number < FIRST_OF_B ? bytes : product->step % 4 ? ~bytes : bytes >> 8);
    return (random_of(product, item, number) & product->bits.varied) | product->bits.fixed |
           (common * (UINT64_MAX / 255) & product->bits.shared);
}

/* The next two follow the fragment layouts in NVIDIA's PTX manual. Four neighbouring lanes hold four
 * consecutive words of a row of A or a column of B. */

static uint64_t word_of_a(const Product *product, size_t item, unsigned d_word, unsigned k) {
    unsigned row_halves = product->instruction->d_words > 2 ? 2 : 1;
    return factor_word(product, item / 4 * 4 + k % 4, FIRST_OF_A + k / 4 * row_halves + d_word / 2 % 2);
}

static uint64_t word_of_b(const Product *product, size_t item, unsigned d_word, unsigned k) {
    size_t lane = (item % 4 * 2 + d_word % 2) * 4 + k % 4;
    if (product->instruction->family != NVIDIA_WGMMA)
        return factor_word(product, item / WARP * WARP + lane, FIRST_OF_B + k / 4);
    size_t block = d_word / 4 * 2 + k / 4;
    return factor_word(product, item / WARP_GROUP * WARP_GROUP + block * WARP + lane, FIRST_OF_B);
}

static uint64_t word_of_d(const Product *product, size_t item, unsigned d_word) {
    const MatrixFormat *format = product->instruction->format;
    unsigned per_word = type_bits(format_word(format)) / format->width;
    double sum = 0;
    for (unsigned k = 0; k < product->instruction->depth / per_word; k++) {
        uint64_t a = word_of_a(product, item, d_word, k), b = word_of_b(product, item, d_word, k);
        for (unsigned i = 0; i < per_word; i++)
            sum += format_value(format, a, i) * format_value(format, b, i);
    }
    uint64_t addend = (random_of(product, item, FIRST_OF_D + d_word) & product->bits.addend_varied) |
                      product->bits.addend_fixed;
    if (format->sum_type == TYPE_INT)
        return (uint32_t)(addend + (uint64_t)(int64_t)sum);
    return type_from_double(format->sum_type, sum + type_to_double(format->sum_type, addend));
}

void reference_record(const MatrixInstruction *instruction, const Streams *streams, void *record) {
    Type word = format_word(instruction->format);
    Product product = {instruction, streams, reference_operands(instruction), 0};
    for (size_t item = 0; item < streams->items; item++) {
        uint64_t sum = 0, shifted = 0;
        for (product.step = 0; product.step < streams->steps; product.step++)
            for (unsigned d_word = 0; d_word < instruction->d_words; d_word++) {
                uint64_t result = word_of_d(&product, item, d_word);
                sum ^= result;
                shifted = streams_shift(word, shifted) ^ result;
            }
        type_store(word, record, streams_digest_at(streams, 0, item), sum);
        type_store(word, record, streams_digest_at(streams, 0, item) + streams->items, shifted);
    }
}
