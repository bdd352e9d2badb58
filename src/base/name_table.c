#include "base/name_table.h"

#include "base/hash.h"
#include "base/limits.h"

void pc_name_table_free(NameTable *table, Allocator *allocator) {
    ARRAY_FREE(allocator, table->bytes);
    ARRAY_FREE(allocator, table->ends);
    ARRAY_FREE(allocator, table->buckets);
    ARRAY_FREE(allocator, table->hashes);
}

Name pc_name_of_number(const NameTable *table, uint32_t number) {
    PC_ASSERT(number >= 1 && number <= table->ends.count);
    uint32_t start = number > 1 ? table->ends.at[number - 2] : 0;
    Name name = {table->bytes.at + start + 1, table->ends.at[number - 1] - start - 1, table->bytes.at[start]};
    return name;
}

/* The name's bucket, or the free one where it would go. The hash is FNV-1a. */
static uint32_t *bucket_for_name(const NameTable *table, Name name) {
    uint32_t hash = 2166136261u, mask = table->buckets.count - 1;
    for (size_t i = 0; i < name.length; i++) hash = (hash ^ (uint8_t)name.bytes[i]) * 16777619u;
    for (uint32_t at = (hash ^ hash >> 15) & mask;; at = (at + 1) & mask) {
        uint32_t *bucket = &table->buckets.at[at];
        if (*bucket == 0) return bucket;
        Name other = pc_name_of_number(table, *bucket);
        if (other.kind == name.kind && other.length == name.length && memcmp(other.bytes, name.bytes, name.length) == 0)
            return bucket;
    }
}

/* Keeps at least half of the buckets free. */
static bool reserve_name_bucket(NameTable *table, Allocator *allocator) {
    if (2 * (table->ends.count + 1) <= table->buckets.count) return true;
    uint32_t size = table->buckets.count > 0 ? 2 * table->buckets.count : 8;
    if (!ARRAY_RESERVE(allocator, table->buckets, size)) return false;
    table->buckets.count = size;
    memset(table->buckets.at, 0, size * sizeof(uint32_t));
    for (uint32_t number = 1; number <= table->ends.count; number++)
        *bucket_for_name(table, pc_name_of_number(table, number)) = number;
    return true;
}

static uint64_t hash_name(Name name) {
    uint64_t hash = hash_word(1, (uint8_t)name.kind);
    for (size_t i = 0; i < name.length; i++) hash = hash_word(hash, (uint8_t)name.bytes[i]);
    return hash_finish(hash);
}

Status pc_name_table_intern(NameTable *table, Allocator *allocator, Name name, uint32_t *number) {
    *number = table->buckets.count > 0 ? *bucket_for_name(table, name) : 0;
    if (*number > 0) return PC_OK;
    if (table->ends.count >= PC_MAX_NAMES) return PC_TOO_MANY_NAMES;
    if (!ARRAY_RESERVE_MORE(allocator, table->bytes, name.length + 1) ||
        !ARRAY_RESERVE_MORE(allocator, table->ends, 1) || !ARRAY_RESERVE_MORE(allocator, table->hashes, 1) ||
        !reserve_name_bucket(table, allocator))
        return PC_NO_MEMORY;
    ARRAY_PUT(table->bytes, name.kind);
    memcpy(table->bytes.at + table->bytes.count, name.bytes, name.length);
    table->bytes.count += (uint32_t)name.length;
    ARRAY_PUT(table->ends, table->bytes.count);
    ARRAY_PUT(table->hashes, hash_name(name));
    *number = *bucket_for_name(table, name) = table->ends.count;
    return PC_OK;
}
