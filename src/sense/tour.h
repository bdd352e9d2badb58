/* Observers in order of place instead of age. In a world too large for the processor's cache, neighbours then find
 * each other's walls and targets still there. */
#ifndef PERCEPTION_SENSE_TOUR_H
#define PERCEPTION_SENSE_TOUR_H

#include "sense/contacts.h"
#include "sense/schedule.h"

typedef struct Tour {
    Shift shift;
    IndexArray starts;
    ContactArray sorted;
} Tour;

void pc_tour_free(Tour *tour, Allocator *allocator);

/* Fills tour->shift with the observers of `shift`, a square of side `step` at a time. False when memory runs out. */
bool pc_tour_plan(Tour *tour, Allocator *allocator, const Roster *roster, const Shift *shift, double step);

/* Sorts contacts by observer, keeping the order of each observer's. False when memory runs out. */
bool pc_tour_sort_contacts(Tour *tour, Allocator *allocator, const Roster *roster, ContactArray *contacts);

#endif
