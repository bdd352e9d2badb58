/* Suggests the name that was probably meant. */
#ifndef PERCEPTION_BIND_SPELLING_H
#define PERCEPTION_BIND_SPELLING_H

/* The name in `known` that is fewest edits from `word`, if that is few enough. Failing that, one that contains it or is
 * contained in it, or else NULL. `known` ends with NULL. */
const char *pc_nearest_name(const char *word, const char *const *known);

#endif
