#include "record/encoder.h"

#define FIRST_CHARACTER 63 /* from '?' to '~' there is no quote, ampersand or angle bracket */
#define MORE_FOLLOWS 32
#define LONGEST_COUNT 13 /* characters */

void pc_put_bytes(RecordMemory *memory, ByteArray *out, const char *bytes, size_t length) {
    if (length == 0 || !RECORD_RESERVE(memory, *out, length)) return;
    memcpy(out->at + out->count, bytes, length);
    out->count += (uint32_t)length;
}

void pc_put_count(RecordMemory *memory, ByteArray *out, uint64_t count) {
    if (!RECORD_RESERVE(memory, *out, LONGEST_COUNT)) return;
    for (; count >= MORE_FOLLOWS; count /= MORE_FOLLOWS)
        ARRAY_PUT(*out, (char)(FIRST_CHARACTER + MORE_FOLLOWS + count % MORE_FOLLOWS));
    ARRAY_PUT(*out, (char)(FIRST_CHARACTER + count));
}

/* The digits, from 10000 to 99999, come below the power of ten, which counts from the smallest that is kept. */
int64_t pc_figure_code(double number) {
    const int64_t smallest_power = -300, largest_power = 309, digit_codes = 90000;
    double size = fabs(number);
    if (!(size >= 1e-295)) return 0;
    int64_t power = 0;
    for (; size < 1e4; power--) size *= 10;
    for (; size >= 1e5 && power < largest_power; power++) size /= 10;
    const int64_t code = (power - smallest_power) * digit_codes + (int64_t)rint(minimum(size, 1e5)) - 10000;
    return number < 0 ? -code : code;
}
