#include <algorithm>
#include <numeric>

#include "support/grid.hpp"
#include "support/property.hpp"

namespace sinter_test {
namespace {

/// Draws arrays and chains of views. Equal engines give equal draws on any context.
class view_source {
public:
    view_source(const sn::context& ctx, const random_engine& random) : ctx_(ctx), random_(random) {}

    std::size_t below(std::size_t end) { return random_below(end, random_); }

    /// Extents on both sides of a vector's width and of a long row.
    modelled array() {
        constexpr std::array<std::int64_t, 11> extents{1, 2, 3, 4, 6, 7, 16, 24, 33, 48, 70};
        constexpr std::array<std::size_t, 10> ranks{1, 2, 2, 2, 2, 3, 3, 4, 5, 6};
        integers shape(random_choice(ranks, random_));
        do {
            for (std::int64_t& extent : shape) extent = random_choice(extents, random_);
        } while (size_of(shape) > 4000 || size_of(shape) < 6);
        return filled(shape, 1000);
    }

    modelled writable(modelled view, std::size_t steps) {
        for (; steps != 0; --steps) view = writable_step(view);
        return view;
    }

    modelled readable(modelled value, std::size_t steps) {
        for (; steps != 0; --steps)
            value = below(3) == 0 || value.size() == 0 || value.size() > 8000
                        ? writable_step(value)
                        : readable_step(value);
        return value;
    }

    modelled gathered(const modelled& source) {
        const std::size_t axis = below(source.rank());
        const std::int64_t extent = source.shape()[axis];
        integers shape{between(1, extent + 3)};
        if (source.rank() < 6 && below(4) == 0) shape.push_back(2);
        return source.taken(filled(shape, extent), axis);
    }

    /// Something to assign to `target`, which mostly reads the array that it is a view of.
    modelled value_for(const modelled& target, const modelled& array) {
        const std::int64_t size = size_of(target.shape());
        const std::int64_t spare = size_of(array.shape()) - size;
        switch (below(spare < 0 || size == 0 ? 2 : 5)) {
            case 0: return filled(narrowed(target.shape()), 1000);
            case 1: return target.minus(target.reversed(some_axes(target)));
            case 2: return shifted(target);
            case 3: return target.minus(reduced(target, true));
            default: break;
        }
        const std::int64_t start = between(0, spare);
        return array.reshaped({size + spare})
            .sliced({{.start = start, .stop = start + size}})
            .reshaped(target.shape());
    }

private:
    static std::int64_t size_of(const integers& shape) {
        return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies{});
    }

    std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low + 1)));
    }

    modelled filled(const integers& shape, std::int64_t end) {
        integers values(static_cast<std::size_t>(size_of(shape)));
        for (std::int64_t& value : values) value = between(0, end - 1);
        return {ctx_, shape, values};
    }

    unsigned some_axes(const modelled& of) {
        return 1 + static_cast<unsigned>(below((std::size_t{1} << of.rank()) - 1));
    }

    detail::edge_rule rule() { return static_cast<detail::edge_rule>(between(1, 4)); }

    /// A shape that broadcasts to this one.
    integers narrowed(integers shape) {
        shape.erase(shape.begin(), shape.begin() + between(0, std::ssize(shape) - 1));
        for (std::int64_t& extent : shape)
            if (below(3) == 0) extent = 1;
        return shape;
    }

    subscript range_of(std::int64_t extent) {
        constexpr std::array<std::int64_t, 8> steps{1, 1, 1, 1, 2, 3, -1, -2};
        subscript item{.step = random_choice(steps, random_)};
        if (below(2) == 0) item.start = between(0, extent / 2);
        if (below(2) == 0) item.stop = extent - between(0, extent / 3);
        if (item.stop && *item.stop < extent && below(2) == 0) *item.stop -= extent;
        if (item.step < 0) std::swap(item.start, item.stop);
        return item;
    }

    modelled sliced(const modelled& source) {
        std::vector<subscript> items;
        std::size_t rank = source.rank();
        for (const std::int64_t extent : source.shape()) {
            if (rank < 6 && below(10) == 0) {
                items.push_back({subscript::form::new_axis});
                ++rank;
            }
            const bool drops = rank > 1 && extent != 0 && below(6) == 0;
            items.push_back(drops ? subscript{subscript::form::index, between(0, extent - 1)}
                                  : range_of(extent));
            rank -= drops ? 1 : 0;
        }
        return source.sliced(items);
    }

    modelled reshaped(const modelled& source) {
        integers shape(1 + below(4), 1);
        std::int64_t left = size_of(source.shape());
        for (std::int64_t factor = 2; factor <= left; ++factor)
            for (; left % factor == 0; left /= factor) shape[below(shape.size())] *= factor;
        shape.front() *= left;
        return source.reshaped(shape);
    }

    modelled writable_step(const modelled& source) {
        const std::size_t choice = below(8);
        if (choice == 0) return source.reversed(some_axes(source));
        if (choice == 1 && source.rank() == 2)
            return source.diagonal(between(-source.shape()[0] / 2, source.shape()[1] / 2));
        if (choice <= 2) return reshaped(source);
        if (choice > 4 || source.rank() == 1) return sliced(source);
        std::vector<int> order(source.rank());
        for (std::size_t k = 0; k != order.size(); ++k) {
            order[k] = static_cast<int>(k);
            std::swap(order[k], order[below(std::max<std::size_t>(k, 1))]);
        }
        return source.permuted(order);
    }

    modelled shifted(const modelled& source) {
        integers offsets;
        for (const std::int64_t extent : source.shape())
            offsets.push_back(below(4) == 0 ? between(-3 * extent, 3 * extent) : between(-2, 2));
        return source.shifted(offsets, rule());
    }

    modelled reduced(const modelled& source, bool keeps_axes) {
        using kind = detail::reduction_kind;
        constexpr std::array kinds{kind::sum, kind::max, kind::argmin};
        const unsigned axes = below(3) == 0 ? 1U << (source.rank() - 1) : some_axes(source);
        return source.reduced(random_choice(kinds, random_), axes,
                              keeps_axes || axes + 1 == 1U << source.rank());
    }

    modelled readable_step(const modelled& source) {
        integers shape = source.shape();
        const std::size_t axis = below(source.rank());
        std::vector<detail::pad_widths> widths(source.rank());
        switch (below(8)) {
            case 0: return shifted(source);
            case 1: return gathered(source);
            case 2: return source.minus(filled(narrowed(shape), 1000));
            case 3: return source.minus(reduced(source, true));
            case 4: return reduced(source, below(3) == 0);
            case 5:
                widths[axis] = {between(0, 9), between(0, 9)};
                return source.padded(widths, rule());
            case 6:
                shape[axis] = between(0, 5);
                return below(2) == 0 ? source.joined(filled(shape, 1000), axis)
                                     : filled(shape, 1000).joined(source, axis);
            default:
                for (std::int64_t& extent : shape) extent = extent == 1 ? between(1, 3) : extent;
                if (shape.size() < 6) shape.insert(shape.begin(), between(1, 4));
                return source.broadcast(shape);
        }
    }

    sn::context ctx_;
    random_engine random_;
};

/// Runs statements, describes them, and returns the arrays to compare with the model.
using view_program = std::vector<modelled> (*)(view_source&, std::size_t effort, std::string& text);

std::vector<modelled> read_a_chain(view_source& draw, std::size_t effort, std::string& /*text*/) {
    return {draw.readable(draw.array(), effort + 1).evaluated()};
}

std::vector<modelled> write_through_chains(view_source& draw, std::size_t effort,
                                           std::string& text) {
    modelled array = draw.array();
    for (std::size_t left = 1 + draw.below(2); left != 0; --left) {
        const modelled view = draw.writable(array, draw.below(effort + 1));
        const std::size_t kind = view.size() == 0 ? 2 : draw.below(8);
        const modelled target = kind < 2 ? draw.gathered(view) : view;
        const modelled value = draw.value_for(target, array);
        text += "\n" + target.text() + (kind == 0 ? " += " : " = ") + value.text();
        if (kind < 2)
            array.scatter(target, value, kind == 0);
        else
            array.assign({{target, value}});
    }
    return {array};
}

/// Two targets that interleave, but share no element.
std::vector<modelled> swap_interleaved(view_source& draw, std::size_t effort, std::string& text) {
    modelled array = draw.array();
    const modelled view = draw.writable(array, draw.below(effort + 1));
    const std::size_t axis = draw.below(view.rank());
    const auto every_other = [&](std::int64_t first) {
        std::vector<subscript> items(view.rank());
        const std::int64_t stop = view.shape()[axis] / 2 * 2;
        items[axis] = {.start = std::min(first, stop), .stop = stop, .step = 2};
        return view.sliced(items);
    };
    const modelled even = every_other(0);
    const modelled odd = every_other(1).reversed(static_cast<unsigned>(draw.below(2)));
    text = "\nswap " + even.text() + " and " + odd.text();
    array.assign({{even, odd}, {odd, even}});
    return {array};
}

void check_views(int cases, std::size_t max_effort, view_program statements) {
    static const std::array contexts{
        shared_context(layout::one_device), shared_context(layout::split),
        sn::context(std::vector(4, devices_of(layout::one_device).front()), {0, 6, 1, 2},
                    test_options())};
    check_property(cases, max_effort, [&](random_engine& random, std::size_t effort) {
        for (const sn::context& ctx : contexts) {
            for (const bool is_fused : {false, true}) {
                view_source draw(ctx, random);
                std::string text;
                const auto run = [&] { return statements(draw, effort, text); };
                for (const modelled& array : is_fused ? sn::fuse(run) : run())
                    if (testing::AssertionResult outcome = array.matches_model(); !outcome)
                        return outcome << " on " << ctx.size() << " parts"
                                       << (is_fused ? ", fused" : "") << text;
            }
        }
        return testing::AssertionSuccess();
    });
}

TEST(RandomViews, AreRead) { check_views(6, 3, read_a_chain); }
TEST(RandomViews, AreWritten) { check_views(4, 3, write_through_chains); }
TEST(RandomViews, AreSwapped) { check_views(3, 2, swap_interleaved); }

TEST(RandomViews, AreReadInLongerChainsSlow) { check_views(20, 6, read_a_chain); }
TEST(RandomViews, AreWrittenInLongerChainsSlow) { check_views(12, 5, write_through_chains); }

}  // namespace
}  // namespace sinter_test
