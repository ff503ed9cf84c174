#include <sinter/graph/reductions.hpp>

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <mutex>
#include <utility>

#include <sinter/graph/complex.hpp>
#include <sinter/graph/records.hpp>
#include <sinter/graph/symbol.hpp>

namespace sinter::detail {
namespace {

/// A `reducer` as C++ functions. Without `promote`, a block and a total are the same thing.
struct reducer_formulas {
    symbols start;
    std::function<symbols(const symbols& block, symbol value, symbol position)> accumulate;
    std::function<symbols(const symbols& block)> promote;
    std::function<symbols(const symbols& a, const symbols& b)> combine;
    std::function<symbol(const symbols& total)> finish = [](const symbols& s) { return s[0]; };
};

/// For a state of one value, which each element joins as another state would.
reducer_formulas folding_with(op code, symbol identity) {
    const auto join = [=](symbol a, symbol b) { return symbols{a.apply(code, b.as(a.type()))}; };
    return {{identity},
            [=](const symbols& s, symbol value, symbol) { return join(s[0], value); },
            nullptr,
            [=](const symbols& a, const symbols& b) { return join(a[0], b[0]); }};
}

// A compensated sum is a pair: the rounded sum, and what rounding has lost (Knuth's two-sum).

symbols compensated(const symbols& plain_sums) {
    symbols pairs;
    for (const symbol sum : plain_sums) pairs.insert(pairs.end(), {sum, sum.like(0)});
    return pairs;
}

symbols add_compensated(const symbols& a, const symbols& b) {
    symbols pairs;
    for (std::size_t k = 0; k != a.size(); k += 2) {
        const symbol sum = a[k] + b[k];
        const symbol of_b = sum - a[k];
        const symbol lost = (a[k] - (sum - of_b)) + (b[k] - of_b);
        pairs.insert(pairs.end(), {sum, (a[k + 1] + b[k + 1]) + lost});
    }
    return pairs;
}

/// Beside an infinity the loss is NaN, and means nothing.
symbol corrected(symbol sum, symbol lost) {
    return lost.apply(op::isfinite).select(sum + lost, sum);
}

reducer_formulas sum_of(symbol zero) {
    const element_type total = reduced_type(reduction_kind::sum, zero.type());
    if (size_of(zero.type()) < 4) {
        reducer_formulas narrow = folding_with(op::add, zero.as(element_type::int32));
        narrow.promote = [=](const symbols& block) { return symbols{block[0].as(total)}; };
        return narrow;
    }
    reducer_formulas result = folding_with(op::add, zero.as(total));
    if (!is_floating(total)) return result;
    result.promote = compensated;
    result.combine = add_compensated;
    result.finish = [](const symbols& s) { return corrected(s[0], s[1]); };
    return result;
}

/// The value that loses to every other.
symbol worst_of(symbol zero, bool for_minimum) {
    return visit_type(zero.type(), [&]<class T>(T) {
        using limits = std::numeric_limits<T>;
        if constexpr (limits::has_infinity)
            return zero.like(for_minimum ? limits::infinity() : -limits::infinity());
        else
            return zero.like(for_minimum ? limits::max() : limits::lowest());
    });
}

/// The first NaN, else the first extreme.
reducer_formulas position_of_extreme(symbol zero, bool of_minimum, element_type index_type) {
    const auto combine = [=](const symbols& a, const symbols& b) {
        symbol wins = of_minimum ? b[0] < a[0] : b[0] > a[0];
        symbol ties = a[0].equals(b[0]);
        if (is_floating(zero.type())) {
            wins = wins || (b[0].apply(op::isnan) && !a[0].apply(op::isnan));
            ties = ties || (b[0].apply(op::isnan) && a[0].apply(op::isnan));
        }
        const symbol takes = wins || (ties && b[1] < a[1]);
        return symbols{takes.select(b[0], a[0]), takes.select(b[1], a[1])};
    };
    return {{worst_of(zero, of_minimum), worst_of(zero.as(index_type), true)},
            [=](const symbols& s, symbol value, symbol at) {
                return combine(s, {value, at});
            },
            nullptr,
            combine,
            [](const symbols& s) { return s[1].as(element_type::int64); }};
}

/// The state is a count, a shift near the mean, and the sums of the deviations from the shift and
/// of their squares. Combining moves both shifts to the joint mean, so nothing large ever cancels.
reducer_formulas variance_of(symbol zero) {
    const symbol one = zero.like(1);
    const auto accumulate = [=](const symbols& s, symbol value, symbol) {
        const symbol shift = s[0].equals(zero).select(value, s[1]);
        const symbol deviation = value - shift;
        return symbols{s[0] + one, shift, s[2] + deviation, s[3] + deviation * deviation};
    };
    const auto combine = [=](const symbols& a, const symbols& b) {
        const symbol count = a[0] + b[0];
        const symbol shift_a = a[0].equals(zero).select(b[1], a[1]);
        const symbol shift_b = b[0].equals(zero).select(shift_a, b[1]);
        const symbol mean =
            shift_a + ((shift_b - shift_a) * b[0] + (a[2] + b[2])) / count.apply(op::fmax, one);
        const auto moved = [&](const symbols& s, symbol shift) {
            const symbol distance = shift - mean;
            const symbol deviations = s[2] + s[0] * distance;
            return symbols{deviations, s[3] + distance * (s[2] + deviations)};
        };
        const symbols left = moved(a, shift_a);
        const symbols right = moved(b, shift_b);
        return symbols{count, mean, left[0] + right[0], left[1] + right[1]};
    };
    const auto finish = [=](const symbols& s) {
        return ((s[3] - s[2] * (s[2] / s[0])) / s[0]).apply(op::max, zero);
    };
    return {symbols(4, zero), accumulate, [](const symbols& s) { return s; }, combine, finish};
}

/// Blue's method: small, middling and large values are summed apart, each scaled by a power of two
/// so that 2^59 squares neither overflow nor lose a bit to underflow.
reducer_formulas norm_of(symbol zero) {
    const bool is_float = zero.type() == element_type::float32;
    const symbol small_limit = zero.like(is_float ? 0x1p-60 : 0x1p-400);
    const symbol large_limit = zero.like(is_float ? 0x1p32 : 0x1p400);
    const symbol up = zero.like(is_float ? 0x1p90 : 0x1p600);
    const symbol down = zero.like(is_float ? 0x1p-94 : 0x1p-600);
    const auto accumulate = [=](const symbols& s, symbol value, symbol) {
        const symbol is_small = value.apply(op::fabs) < small_limit;
        const symbol is_large = value.apply(op::fabs) > large_limit;
        const symbol scaled = value * is_small.select(up, is_large.select(down, zero.like(1)));
        const symbol square = scaled * scaled;
        return symbols{s[0] + is_small.select(square, zero),
                       s[1] + (is_small || is_large).select(zero, square),
                       s[2] + is_large.select(square, zero)};
    };
    const auto finish = [=](const symbols& s) {
        const auto root = [&](std::size_t k) { return corrected(s[k], s[k + 1]).apply(op::sqrt); };
        const symbol middling = root(2);
        const symbol other = (s[4] > zero).select(root(4) / down, root(0) / up);
        const symbol larger = middling.apply(op::max, other);
        const symbol ratio = middling.apply(op::min, other) / larger;
        return (ratio > zero)
            .select(larger * (zero.like(1) + ratio * ratio).apply(op::sqrt), larger);
    };
    return {symbols(3, zero), accumulate, compensated, add_compensated, finish};
}

/// A user's operator on two values. Its functions run only where the guard holds.
symbol joined_by(const node& description, symbol a, symbol b, symbol guard) {
    graph& nodes = *a.nodes;
    node_id root = description.operands[0];
    node_id* const roots = &root;
    nodes.rewrite({&roots, 1}, [&](node_id id) {
        node next = nodes[id];
        // A member of a record that has been put in may be a parameter too, of the reducer.
        if (next.code == op::parameter && next.type == a.type())
            return next.detail == 0 ? a.id : b.id;
        if (next.code != op::call) return id;
        node_id& own = next.operands[1];
        own = own == no_node ? guard.id : nodes.apply(op::logical_and, own, guard.id);
        return nodes.add(next);
    });
    return {&nodes, root};
}

/// A user's operator has no known identity, so the state ends with whether it holds a value yet.
reducer_formulas custom_of(symbol zero, const node& description) {
    const auto state_of = [](symbol value, symbol is_there) {
        symbols state = components_of(value);
        state.push_back(is_there);
        return state;
    };
    const auto combine = [=](const symbols& a, const symbols& b) {
        const symbol left = bundled(zero.type(), {a.begin(), a.end() - 1});
        const symbol right = bundled(zero.type(), {b.begin(), b.end() - 1});
        const symbol both = joined_by(description, left, right, a.back() && b.back());
        return state_of(either(b.back(), either(a.back(), both, right), left),
                        a.back() || b.back());
    };
    const symbol yes{zero.nodes, zero.nodes->constant(number::of(true))};
    return {
        state_of(zero, yes.like(false)),
        [=](const symbols& s, symbol value, symbol) { return combine(s, state_of(value, yes)); },
        nullptr, combine,
        [=](const symbols& s) {
            const symbol initial{zero.nodes, description.operands[1]};
            return bundled(zero.type(), combine(state_of(initial, yes), s));
        }};
}

/// One state for each lane of a record, side by side.
reducer_formulas lane_by_lane(const reducer_formulas& one, std::size_t lanes, element_type result) {
    const auto lane = [=](const symbols& s, std::size_t k) {
        const auto each = static_cast<std::ptrdiff_t>(s.size() / lanes);
        const auto first = s.begin() + static_cast<std::ptrdiff_t>(k) * each;
        return symbols(first, first + each);
    };
    const auto over_lanes = [=](const std::function<symbols(std::size_t)>& of_lane) {
        symbols all;
        for (std::size_t k = 0; k != lanes; ++k)
            std::ranges::copy(of_lane(k), std::back_inserter(all));
        return all;
    };
    reducer_formulas all{
        over_lanes([&](std::size_t) { return one.start; }),
        [=](const symbols& s, symbol value, symbol at) {
            return over_lanes([&](std::size_t k) {
                return one.accumulate(lane(s, k), components_of(value)[k], at);
            });
        },
        [=](const symbols& s) {
            return over_lanes([&](std::size_t k) { return one.promote(lane(s, k)); });
        },
        [=](const symbols& a, const symbols& b) {
            return over_lanes([&](std::size_t k) { return one.combine(lane(a, k), lane(b, k)); });
        },
        [=](const symbols& s) {
            const symbols parts =
                over_lanes([&](std::size_t k) { return symbols{one.finish(lane(s, k))}; });
            // The variance of complex numbers is that of their two parts together.
            return is_plain(result) ? parts[0] + parts[1] : bundled(result, parts);
        }};
    if (!one.promote) all.promote = nullptr;
    return all;
}

/// Every lane of a record goes into one state.
reducer_formulas over_all_lanes(reducer_formulas one) {
    one.accumulate = [add = one.accumulate](symbols s, symbol value, symbol at) {
        for (const symbol lane : components_of(value)) s = add(s, lane, at);
        return s;
    };
    return one;
}

reducer_formulas complex_product(symbol zero) {
    const element_type type = with_scalar(element_type::complex64, zero.type());
    const auto times = [=](const symbols& a, const symbols& b) {
        return components_of(on_complex(op::multiply, bundled(type, a), bundled(type, b)));
    };
    return {{zero.like(1), zero},
            [=](const symbols& s, symbol value, symbol) { return times(s, components_of(value)); },
            nullptr,
            times,
            [=](const symbols& s) { return bundled(type, s); }};
}

reducer_formulas formulas_of(const node& description, symbol zero, element_type index_type) {
    const auto kind = static_cast<reduction_kind>(description.detail);
    if (!is_plain(zero.type()) && kind != reduction_kind::custom) {
        const symbol lane = components_of(zero).front();
        if (kind == reduction_kind::prod && is_complex(zero.type())) return complex_product(lane);
        const reducer_formulas one = formulas_of(description, lane, index_type);
        return kind == reduction_kind::norm
                   ? over_all_lanes(one)
                   : lane_by_lane(one, lanes_of(zero.type()), reduced_type(kind, zero.type()));
    }
    switch (kind) {
        case reduction_kind::sum: return sum_of(zero);
        case reduction_kind::prod:
            return folding_with(op::multiply, zero.as(reduced_type(kind, zero.type())).like(1));
        case reduction_kind::min: return folding_with(op::min, worst_of(zero, true));
        case reduction_kind::max: return folding_with(op::max, worst_of(zero, false));
        case reduction_kind::argmin: return position_of_extreme(zero, true, index_type);
        case reduction_kind::argmax: return position_of_extreme(zero, false, index_type);
        case reduction_kind::variance: return variance_of(zero);
        case reduction_kind::norm: return norm_of(zero);
        case reduction_kind::custom: break;
    }
    return custom_of(zero, description);
}

std::vector<node_id> ids_of(const symbols& list) {
    std::vector<node_id> ids;
    for (const symbol next : list) ids.push_back(next.id);
    return ids;
}

/// Calls each formula on parameters, and keeps the nodes that it makes.
reducer trace(const reducer_formulas& formulas, symbol value, symbol position) {
    symbols taken;
    const auto parameters_like = [&](const symbols& examples) {
        symbols result;
        for (const symbol example : examples) {
            const auto number = static_cast<std::uint16_t>(taken.size());
            result.push_back(
                {value.nodes, value.nodes->add({op::parameter, example.type(), number})});
            taken.push_back(result.back());
        }
        return result;
    };
    const auto close = [&](const symbols& results) {
        return fragment{ids_of(std::exchange(taken, {})), ids_of(results)};
    };

    reducer result;
    result.start = ids_of(formulas.start);
    const symbols block = parameters_like(formulas.start);
    const symbols inputs = parameters_like({value, position});
    result.accumulate = close(formulas.accumulate(block, inputs[0], inputs[1]));
    symbols total = formulas.start;
    if (formulas.promote) {
        total = formulas.promote(parameters_like(formulas.start));
        result.promote = close(total);
    }
    const symbols left = parameters_like(total);
    const symbols right = parameters_like(total);
    result.combine = close(formulas.combine(left, right));
    result.finish = close({formulas.finish(parameters_like(total))});
    return result;
}

}  // namespace

const std::vector<element_type>& total_types(reduction_kind kind, element_type input,
                                             element_type index_type) {
    static std::mutex mutex;
    static auto& known = *new std::map<std::tuple<reduction_kind, element_type, element_type>,
                                       std::vector<element_type>>;
    const std::scoped_lock lock(mutex);
    std::vector<element_type>& types = known[{kind, input, index_type}];
    if (!types.empty()) return types;
    graph nodes;
    const symbol zero{&nodes, nodes.constant({input, 0})};
    const reducer_formulas formulas =
        formulas_of({op::reducer, input, static_cast<std::uint16_t>(kind)}, zero, index_type);
    for (const symbol value : formulas.promote ? formulas.promote(formulas.start) : formulas.start)
        types.push_back(value.type());
    return types;
}

void define_reducers(program& work) {
    for (const statement& next : work.statements) {
        for (const node_id id : work.nodes_of(next)) {
            const node fold = work.nodes[id];
            if (fold.code != op::fold) continue;
            const symbol zero{&work.nodes,
                              work.nodes.constant({work.nodes[fold.operands[1]].type, 0})};
            const element_type index_type = work.nodes[next.space].type;
            work.reducers[id] = trace(formulas_of(work.nodes[fold.operands[1]], zero, index_type),
                                      zero, {&work.nodes, work.nodes.constant({index_type, 0})});
        }
    }
}

}  // namespace sinter::detail
