#include "base/predicates.h"

/* A number held exactly as a rounded value and what the rounding lost. */
typedef struct Unrounded {
    double value, lost;
} Unrounded;

static Unrounded exact_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    Unrounded result = {sum, (a - (sum - b_part)) + (b - b_part)};
    return result;
}

/* The upper 26 bits of a double. */
static double upper_half(double a) {
    double spread = 134217729.0 * a;
    return spread - (spread - a);
}

/* Dekker's product, which needs no fused multiply-add. */
static Unrounded exact_product(double a, double b) {
    double a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high;
    double product = a * b;
    Unrounded result = {product, a_low * b_low - (((product - a_high * b_high) - a_low * b_high) - a_high * b_low)};
    return result;
}

/* Adds to a sum kept as non-zero parts that do not overlap, smallest first. Returns the new number of parts. */
static int add_to_parts(double *parts, int count, double term) {
    int kept = 0;
    if (term == 0) return count;
    for (int i = 0; i < count; i++) {
        Unrounded sum = exact_sum(term, parts[i]);
        if (sum.lost != 0) parts[kept++] = sum.lost;
        term = sum.value;
    }
    if (term != 0) parts[kept++] = term;
    return kept;
}

int pc_sign_of_products(const double *left, const double *right, int count) {
    PC_ASSERT(count <= PC_MAX_PRODUCTS);
    double sum = 0, size = 0;
    for (int i = 0; i < count; i++) {
        sum += left[i] * right[i];
        size += fabs(left[i] * right[i]);
    }
    if (fabs(sum) > 2.3e-16 * count * size) return sign_of(sum);

    double parts[2 * PC_MAX_PRODUCTS];
    int part_count = 0;
    for (int i = 0; i < count; i++) {
        Unrounded product = exact_product(left[i], right[i]);
        part_count = add_to_parts(parts, add_to_parts(parts, part_count, product.lost), product.value);
    }
    return part_count ? sign_of(parts[part_count - 1]) : 0;
}

int pc_orientation_in_full(Vec2 a, Vec2 b, Vec2 c) {
    /* The usual causes: a shared corner, or a line along an axis. */
    if (v2_equal(a, c) || v2_equal(b, c) || (a.x == b.x && b.x == c.x) || (a.y == b.y && b.y == c.y)) return 0;
    const double left[] = {a.x, -a.y, b.x, -b.y, c.x, -c.y};
    const double right[] = {b.y, b.x, c.y, c.x, a.y, a.x};
    return pc_sign_of_products(left, right, 6);
}

/* Appends the 12 products that make up `sign` times u . (v x w). */
static int add_triple_product(double *left, double *right, int count, Vec3 u, Vec3 v, Vec3 w, double sign) {
    const double us[] = {u.x, u.y, u.z}, vs[] = {v.x, v.y, v.z}, ws[] = {w.x, w.y, w.z};
    for (int term = 0; term < 6; term++, count += 2) {
        int first = term / 2, odd = term % 2;
        Unrounded pair = exact_product(vs[(first + 1 + odd) % 3], ws[(first + 2 - odd) % 3]);
        left[count] = left[count + 1] = (odd ? -sign : sign) * us[first];
        right[count] = pair.value;
        right[count + 1] = pair.lost;
    }
    return count;
}

int pc_volume_sign(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    double left[PC_MAX_PRODUCTS], right[PC_MAX_PRODUCTS];
    int count = add_triple_product(left, right, 0, b, c, d, 1);
    count = add_triple_product(left, right, count, a, c, d, -1);
    count = add_triple_product(left, right, count, a, b, d, 1);
    return pc_sign_of_products(left, right, add_triple_product(left, right, count, a, b, c, -1));
}
