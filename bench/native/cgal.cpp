// perception.bench.cgal: all-round views by CGAL's triangular expansion, with its exact kernel.
#include "object.hpp"

#include <CGAL/Arr_naive_point_location.h>
#include <CGAL/Arr_segment_traits_2.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Triangular_expansion_visibility_2.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace {

using Kernel = CGAL::Exact_predicates_exact_constructions_kernel;
using Point = Kernel::Point_2;
using Arrangement = CGAL::Arrangement_2<CGAL::Arr_segment_traits_2<Kernel>>;
using Face = Arrangement::Face_const_handle;
// Regularized, which spares it the search for needles of no area.
using Expansion = CGAL::Triangular_expansion_visibility_2<Arrangement, CGAL::Tag_true>;
// The type that Expansion keeps privately.
using Triangulation = CGAL::Constrained_Delaunay_triangulation_2<
    Kernel,
    CGAL::Triangulation_data_structure_2<CGAL::Triangulation_vertex_base_2<Kernel>,
                                         CGAL::Constrained_triangulation_face_base_2<Kernel>>,
    CGAL::No_constraint_intersection_requiring_constructions_tag>;

struct Query {
    Point eye;
    Face face;
};

// Walls and eyes, with all preprocessing done. Only the eyes strictly inside a closed room become queries.
struct CgalLevel {
    Arrangement walls, view;
    Expansion expansion;
    std::vector<Query> queries;
    double locating_nanoseconds = std::numeric_limits<double>::infinity();

    CgalLevel(const Lines &lines, const Eyes &eyes) {
        add_walls(lines);
        expansion.attach(walls);
        CGAL::Arr_naive_point_location<Arrangement> locator(walls);
        for (size_t i = 0; i < eyes.count; i++) {
            Point eye(eyes.items[i].x, eyes.items[i].y);
            auto place = locator.locate(eye);
            const Face *face = boost::get<Face>(&place);
            if (face != nullptr && !(*face)->is_unbounded()) queries.push_back({eye, *face});
        }
        time_locating();
    }

    void add_walls(const Lines &lines) {
        std::vector<Arrangement::X_monotone_curve_2> segments;
        for (size_t i = 0; i < lines.count; i++) {
            const double *ends = lines.doubles + 4 * i;
            Point a(ends[0], ends[1]);
            Point b(ends[2], ends[3]);
            if (a != b) segments.emplace_back(a, b);
        }
        CGAL::insert(walls, segments.begin(), segments.end());
    }

    // Even when given the eye's face, a query first walks its triangulation to the eye. The same walks are timed on a
    // twin of that triangulation, so that they can be taken off.
    void time_locating() {
        constexpr int rounds = 10;
        std::vector<std::pair<Point, Point>> edges;
        for (auto edge : walls.edge_handles()) edges.emplace_back(edge->source()->point(), edge->target()->point());
        Triangulation twin(edges.begin(), edges.end());
        for (int round = 0; round < rounds; round++) {
            double start = bench_now();
            for (const Query &query : queries) twin.locate(query.eye);
            locating_nanoseconds = std::min(locating_nanoseconds, bench_now() - start);
        }
    }
};

double area_of(Face face) {
    Kernel::FT twice = 0;
    auto edge = face->outer_ccb();
    do {
        const Point &a = edge->source()->point();
        const Point &b = edge->target()->point();
        twice += a.x() * b.y() - a.y() * b.x();
    } while (++edge != face->outer_ccb());
    return CGAL::to_double(twice.exact()) / 2;
}

// level(walls, eyes) -> level
int l_level(lua_State *L) {
    const Eyes *eyes = bench_check_eyes(L, 2);
    size_t refused = eyes->count - push_object<CgalLevel>(L, *bench_check_lines(L, 1), *eyes).queries.size();
    if (refused > 0) return luaL_error(L, "%d eyes are on a wall or in no closed room", static_cast<int>(refused));
    return 1;
}

// views(level[, areas]) -> nanoseconds
int l_views(lua_State *L) {
    auto &level = check_object<CgalLevel>(L, 1);
    bool wants_areas = lua_istable(L, 2);
    double start = bench_now();
    for (const Query &query : level.queries) {
        Face seen = level.expansion.compute_visibility(query.eye, query.face, level.view);
        if (wants_areas) bench_append(L, 2, area_of(seen));
    }
    lua_pushnumber(L, bench_now() - start - level.locating_nanoseconds);
    return 1;
}

} // namespace

extern "C" BENCH_EXPORT int luaopen_perception_bench_cgal(lua_State *L) {
    static const luaL_Reg functions[] = {{"level", l_level}, {"views", l_views}, {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}
