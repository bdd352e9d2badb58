/* Gives each distinct string of bytes a number, counting from 1. A name is never removed. */
#ifndef PERCEPTION_BASE_NAME_TABLE_H
#define PERCEPTION_BASE_NAME_TABLE_H

#include "base/array.h"
#include "base/status.h"

/* `kind` keeps names of different types apart: the team "1" is not the team 1. */
typedef struct Name {
    const char *bytes;
    size_t length;
    char kind;
} Name;

/* All zeros is an empty table. */
typedef struct NameTable {
    ARRAY(char) bytes;  /* each name's kind and then its bytes */
    IndexArray ends;    /* of each name, in `bytes` */
    IndexArray buckets; /* a hash table of the names' numbers, with 0 where it is free; its size is a power of two */
    ARRAY(uint64_t) hashes; /* of each name's kind and bytes */
} NameTable;

/* The same on every machine, whatever number the name has there. The number 0 gives 0. */
static inline uint64_t name_hash(const NameTable *table, uint32_t number) {
    PC_ASSERT(number <= table->hashes.count);
    return number > 0 ? table->hashes.at[number - 1] : 0;
}

void pc_name_table_free(NameTable *table, Allocator *allocator);

/* Its bytes lie in the table, and move when a name is added. */
Name pc_name_of_number(const NameTable *table, uint32_t number);

/* Gives the name's number, adding the name if it is new. */
Status pc_name_table_intern(NameTable *table, Allocator *allocator, Name name, uint32_t *number);

#endif
