/* A table is a list of rows, such as one per agent, that is filled in afresh for each update. Only what differs from a
 * forecast is written, so a row that stands still or changes steadily takes no room. src/page/decoder.js reads it. */
#ifndef PERCEPTION_RECORD_TABLE_H
#define PERCEPTION_RECORD_TABLE_H

#include "record/encoder.h"

#define MOST_FIELDS 20

typedef struct TableRow {
    uint64_t key[2]; /* rows are sorted by it */
    int64_t fields[MOST_FIELDS];
    int64_t steps[MOST_FIELDS]; /* by how much each smooth field last changed */
} TableRow;

typedef ARRAY(TableRow) TableRows;

typedef struct RecordTable {
    uint32_t width;
    uint32_t smooth_count; /* the first so many fields are forecast to go on changing as they last did */
    TableRows rows, previous;
    uint32_t cursor; /* of pc_table_seek */
    TableRow spare;  /* handed out when memory has run out */
} RecordTable;

void pc_table_free(RecordTable *table, Allocator *allocator);

/* Appends a row of zeros, and returns its fields. They are valid until the next is added. */
int64_t *pc_table_add(RecordTable *table, RecordMemory *memory, uint64_t first_key, uint64_t second_key);

/* The first row of the last update whose first key is not below this, or NULL. Keys are sought in rising order. */
const TableRow *pc_table_seek(RecordTable *table, uint64_t first_key);

/* Writes the rows, which become the previous ones. With `is_whole` the text does not depend on earlier updates. */
void pc_table_write(RecordTable *table, RecordMemory *memory, ByteArray *out, bool is_whole);

#endif
