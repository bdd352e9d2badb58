#include "bind/spelling.h"

#include <stdbool.h>
#include <string.h>

#define LONGEST_WORD 40

static bool same_letter(char a, char b) { return (a | 0x20) == (b | 0x20); }

/* Edits from one word to the other, counting a swap of neighbours as one. Both are at most LONGEST_WORD long. */
static int edit_distance(const char *a, const char *b) {
    int rows[3][LONGEST_WORD + 1] = {{0}}, a_length = (int)strlen(a), b_length = (int)strlen(b);
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i == 0 || j == 0) continue;
            row[j] = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            if (above[j] < row[j]) row[j] = above[j] + 1;
            if (row[j - 1] < row[j]) row[j] = row[j - 1] + 1;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] && two_above[j - 2] < row[j]) {
                row[j] = two_above[j - 2] + 1;
            }
        }
    }
    return rows[a_length % 3][b_length];
}

const char *pc_nearest_name(const char *word, const char *const *known) {
    size_t length = strlen(word);
    const char *nearest = NULL;
    int fewest = 2 + (int)(length / 5);
    for (; length <= LONGEST_WORD && *known; known++) {
        if (strlen(*known) > LONGEST_WORD) continue;
        int edits = edit_distance(word, *known);
        if (edits >= fewest && !nearest && length >= 3 && (strstr(*known, word) || strstr(word, *known)))
            nearest = *known;
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = *known;
    }
    return nearest;
}
