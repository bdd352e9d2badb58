/* A treap (Seidel and Aragon, "Randomized Search Trees", 1996) whose priorities are a hash of the index. */
#include "view/envelope/span_tree.h"

static uint32_t piece_priority(uint32_t piece) { return piece * 0x9e3779b1u; }

static void plant_piece(PieceNode *nodes, const Piece *pieces, uint32_t fresh) {
    double key = pieces[fresh].start;
    uint32_t *link = &nodes[0].children[1];
    while (piece_priority(*link) > piece_priority(fresh)) link = &nodes[*link].children[pieces[*link].start < key];

    /* What hung there is parted at the key. */
    uint32_t *ends[] = {&nodes[fresh].children[0], &nodes[fresh].children[1]}, at = *link;
    for (*link = fresh; at != 0;) {
        int side = pieces[at].start > key;
        *ends[side] = at;
        ends[side] = &nodes[at].children[!side];
        at = *ends[side];
    }
    *ends[0] = *ends[1] = 0;
}

uint32_t pc_piece_tree_find(PieceTree *tree, Allocator *allocator, const Piece *pieces, uint32_t count, double key) {
    if (!ARRAY_RESERVE(allocator, *tree, count)) return PC_NONE;
    if (tree->count == 0) tree->at[tree->count++].children[1] = 0;
    while (tree->count < count) plant_piece(tree->at, pieces, tree->count++);

    uint32_t found = 0;
    for (uint32_t at = tree->at[0].children[1]; at != 0; at = tree->at[at].children[found == at]) {
        if (pieces[at].start <= key) found = at;
    }
    return found;
}
