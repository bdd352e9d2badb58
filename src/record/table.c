/* An update is a list of orders for the reader, who goes down the previous rows. An odd order changes a row: its other
 * bits say which fields miss their forecasts, and the misses follow. */
#include "record/table.h"

enum { ORDER_END = 0, ORDER_INSERT = 2, ORDER_DROP = 4 }; /* ORDER_DROP + 2n takes n rows as forecast */

void pc_table_free(RecordTable *table, Allocator *allocator) {
    ARRAY_FREE(allocator, table->rows);
    ARRAY_FREE(allocator, table->previous);
    table->cursor = 0;
}

static int compare_keys(const TableRow *a, const TableRow *b) {
    const int part = a->key[0] == b->key[0];
    return (a->key[part] > b->key[part]) - (a->key[part] < b->key[part]);
}

int64_t *pc_table_add(RecordTable *table, RecordMemory *memory, uint64_t first_key, uint64_t second_key) {
    if (!RECORD_RESERVE(memory, table->rows, 1)) return table->spare.fields;
    TableRow *row = &table->rows.at[table->rows.count++];
    PC_ZERO(*row);
    row->key[0] = first_key;
    row->key[1] = second_key;
    PC_ASSERT(table->rows.count == 1 || compare_keys(row - 1, row) < 0);
    return row->fields;
}

const TableRow *pc_table_seek(RecordTable *table, uint64_t first_key) {
    const TableRows *previous = &table->previous;
    while (table->cursor < previous->count && previous->at[table->cursor].key[0] < first_key) table->cursor++;
    return table->cursor < previous->count ? &previous->at[table->cursor] : NULL;
}

/* Returns a bit for each field that misses its forecast, and sets the row's steps. A change to a field that is not
 * smooth means that the others may have jumped, so it leaves the steps at zero. */
static uint32_t find_misses(const RecordTable *table, const TableRow *before, TableRow *row, int64_t *misses) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < table->width; i++) {
        misses[i] = row->fields[i] - before->fields[i] - before->steps[i];
        mask |= (uint32_t)(misses[i] != 0) << i;
    }
    for (uint32_t i = 0; i < table->smooth_count && mask >> table->smooth_count == 0; i++)
        row->steps[i] = row->fields[i] - before->fields[i];
    return mask;
}

static void put_order(RecordMemory *memory, ByteArray *out, uint32_t *as_forecast, uint64_t order) {
    if (*as_forecast > 0) pc_put_count(memory, out, ORDER_DROP + 2 * (uint64_t)*as_forecast);
    *as_forecast = 0;
    pc_put_count(memory, out, order);
}

void pc_table_write(RecordTable *table, RecordMemory *memory, ByteArray *out, bool is_whole) {
    const TableRows rows = table->rows, previous = table->previous;
    const uint32_t old_count = is_whole ? 0 : previous.count;
    uint32_t old = 0, as_forecast = 0;
    for (uint32_t at = 0; at < rows.count; at++) {
        TableRow *row = &rows.at[at];
        for (; old < old_count && compare_keys(&previous.at[old], row) < 0; old++)
            put_order(memory, out, &as_forecast, ORDER_DROP);
        if (old == old_count || compare_keys(&previous.at[old], row) > 0) {
            put_order(memory, out, &as_forecast, ORDER_INSERT);
            pc_put_count(memory, out, row->key[0]);
            pc_put_count(memory, out, row->key[1]);
            for (uint32_t i = 0; i < table->width; i++) put_signed(memory, out, row->fields[i]);
            continue;
        }
        int64_t misses[MOST_FIELDS];
        const uint32_t mask = find_misses(table, &previous.at[old++], row, misses);
        as_forecast += mask == 0;
        if (mask != 0) put_order(memory, out, &as_forecast, 2 * (uint64_t)mask + 1);
        for (uint32_t i = 0; i < table->width; i++) {
            if (misses[i] != 0) put_signed(memory, out, misses[i]);
        }
    }
    for (; old < old_count; old++) put_order(memory, out, &as_forecast, ORDER_DROP);
    pc_put_count(memory, out, ORDER_END);
    table->previous = rows;
    table->rows = previous;
    table->rows.count = table->cursor = 0;
}
