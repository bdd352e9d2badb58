/* Writes numbers as printable text that needs no escaping in HTML. src/page/decoder.js reads it. */
#ifndef PERCEPTION_RECORD_ENCODER_H
#define PERCEPTION_RECORD_ENCODER_H

#include "base/array.h"
#include "base/vec.h"

typedef ARRAY(char) ByteArray;

/* Memory for a recording. A failure is only noted, so that the code that records need not check each step. */
typedef struct RecordMemory {
    Allocator *allocator;
    bool has_failed;
} RecordMemory;

/* As ARRAY_RESERVE_MORE. */
#define RECORD_RESERVE(memory, array, more)                                                                            \
    (ARRAY_RESERVE_MORE((memory)->allocator, array, more) || ((memory)->has_failed = true, false))

#define RECORD_PUSH(memory, array, item) (RECORD_RESERVE(memory, array, 1) ? (void)ARRAY_PUT(array, item) : (void)0)

/* Every code is at most this large, so that sums of a few are exact in JavaScript's doubles. */
#define LARGEST_CODE 1e15

void pc_put_bytes(RecordMemory *memory, ByteArray *out, const char *bytes, size_t length);

/* Five bits to a character, lowest first. */
void pc_put_count(RecordMemory *memory, ByteArray *out, uint64_t count);

static inline void put_signed(RecordMemory *memory, ByteArray *out, int64_t number) {
    pc_put_count(memory, out, number < 0 ? 2 * (uint64_t)-number - 1 : 2 * (uint64_t)number);
}

/* The nearest whole number of steps, where `steps` make one unit. */
static inline int64_t fixed_code(double number, double steps) {
    return (int64_t)floor(maximum(minimum(number * steps, LARGEST_CODE), -LARGEST_CODE) + 0.5);
}

/* Keeps the exponent and 28 bits of any double, so it suits levels in any unit. Near numbers have near codes. */
static inline int64_t real_code(double number) {
    const double size = fabs(number);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    const int64_t code = (int64_t)((bits + (1u << 23)) >> 24);
    return number < 0 ? -code : code;
}

/* Keeps the five digits that a sentence shows. */
int64_t pc_figure_code(double number);

static inline void put_real(RecordMemory *memory, ByteArray *out, double number) {
    put_signed(memory, out, real_code(number));
}

static inline void put_point(RecordMemory *memory, ByteArray *out, Vec3 point) {
    put_real(memory, out, point.x);
    put_real(memory, out, point.y);
    put_real(memory, out, point.z);
}

static inline void set_point_codes(int64_t codes[3], Vec3 point) {
    codes[0] = real_code(point.x);
    codes[1] = real_code(point.y);
    codes[2] = real_code(point.z);
}

#endif
