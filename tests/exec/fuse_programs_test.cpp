// Random programs give the host's results, bit for bit, with and without `fuse`.

#include <fmt/format.h>
#include <valarray>

#include "support/fixture.hpp"
#include "support/property.hpp"

namespace sinter_test::fuse_programs {
namespace {

SINTER_TEST_SUITE(FusePrograms);

using word = std::uint32_t;

enum class action {
    combine,
    exchange,
    swap,
    copy,
    move,
    through_local,
    sum,
    max,
    use_scalar,
    combine_scalars,
    mix_reals,
    read_scalar,
    read_element,
    write_element,
    count
};

/// `a`, `b` and `c` are arrays of one size, which may be the same; `s` is one of two scalars.
struct instruction {
    action what;
    std::size_t a, b, c, s;
    word k;
};

constexpr std::array<std::size_t, 5> sizes{301, 301, 301, 2, 2};

std::vector<instruction> random_program(random_engine& random, std::size_t length) {
    std::vector<instruction> program(length);
    for (instruction& next : program) {
        const bool is_short = random_below(8, random) == 0;
        const auto array = [&] {
            return is_short ? 3 + random_below(2, random) : random_below(3, random);
        };
        next = {static_cast<action>(random_below(static_cast<std::size_t>(action::count), random)),
                array(),
                array(),
                array(),
                random_below(2, random),
                static_cast<word>(random())};
    }
    return program;
}

std::string text_of(const std::vector<instruction>& program) {
    std::string text;
    for (const auto& [what, a, b, c, s, k] : program)
        text += fmt::format("\naction {} on {} {} {}, scalar {}, {}", static_cast<int>(what), a, b,
                            c, s, k);
    return text;
}

struct on_host {
    template <class T>
    using vector = std::valarray<T>;
    using scalar = word;

    template <class T>
    vector<T> upload(const std::vector<T>& host) const {
        return {host.data(), host.size()};
    }
    template <class T>
    static std::vector<T> download(const vector<T>& x) {
        return {std::begin(x), std::end(x)};
    }
    static word sum(const vector<word>& x) { return x.sum(); }
    static word max(const vector<word>& x) { return x.max(); }
    static void exchange(vector<word>& a, vector<word>& b, const vector<word>& c) {
        const vector<word> second = a + c;
        a = b;
        b = second;
    }
};

struct on_context {
    template <class T>
    using vector = sn::vector<T>;
    using scalar = sn::scalar<word>;

    template <class T>
    vector<T> upload(const std::vector<T>& host) const {
        return {ctx, host};
    }
    template <class T>
    static std::vector<T> download(const vector<T>& x) {
        return x.to_host();
    }
    static scalar sum(const vector<word>& x) { return sn::sum(x); }
    static scalar max(const vector<word>& x) { return sn::max(x); }
    static void exchange(vector<word>& a, vector<word>& b, const vector<word>& c) {
        sn::tie(a, b) = sn::pack(b, a + c);
    }

    sn::context ctx;
};

template <class Place>
class machine {
public:
    explicit machine(const Place& place) {
        for (const std::size_t size : sizes) {
            const int seed = static_cast<int>(arrays_.size()) + 3;
            arrays_.push_back(
                place.upload(tabulate<word>(size, [=](int i) { return i * seed + 1; })));
            reals_.push_back(
                place.upload(tabulate<double>(size, [=](int i) { return std::sin(i + seed); })));
        }
    }

    void run(const std::vector<instruction>& program) {
        for (const instruction& next : program) run(next);
    }

    /// What the host has read so far, and then the whole state.
    numbers observations() const {
        numbers all = numbers_of(read_);
        const auto add = [&](const numbers& more) {
            all.insert(all.end(), more.begin(), more.end());
        };
        for (const auto& next : arrays_) add(numbers_of(Place::download(next)));
        for (const auto& next : reals_) add(numbers_of(Place::download(next)));
        for (const word next : scalars_) all.push_back(number::of(next));
        return all;
    }

private:
    using words = typename Place::template vector<word>;
    using reals = typename Place::template vector<double>;

    void run(const instruction& next) {
        words& a = arrays_[next.a];
        words& b = arrays_[next.b];
        const words& c = arrays_[next.c];
        auto& s = scalars_[next.s];
        const word k = next.k;
        switch (next.what) {
            case action::combine: a = b + k * c; break;
            case action::exchange:
                if (&a != &b) Place::exchange(a, b, c);
                break;
            case action::swap: std::swap(a, b); break;
            case action::copy: a = b; break;
            case action::move: a = words(b + k * c); break;
            case action::through_local: {
                const words local = b + k * c;
                a += local;
                s = Place::sum(local);
                b += local;
                break;
            }
            case action::sum: s = Place::sum(a); break;
            case action::max: s = Place::max(a); break;
            case action::use_scalar: a += s; break;
            case action::combine_scalars: s = scalars_[0] + scalars_[1]; break;
            case action::mix_reals: {
                // Contraction would fuse this product into the next statement's sum.
                const reals local = reals_[next.b] * reals_[next.c];
                reals_[next.a] += local;
                reals_[next.a] /= 3.0;
                break;
            }
            case action::read_scalar: read_.push_back(s); break;
            case action::read_element: read_.push_back(c[k % c.size()]); break;
            case action::write_element: a[k % a.size()] = k; break;
            case action::count: break;
        }
    }

    std::vector<words> arrays_;
    std::vector<reals> reals_;
    std::array<typename Place::scalar, 2> scalars_{};
    std::vector<word> read_;
};

testing::AssertionResult agrees_with_the_host(layout parts,
                                              const std::vector<instruction>& program) {
    machine host(on_host{});
    host.run(program);
    sn::context_options options = test_options();
    options.contract = false;
    for (const bool is_fused : {false, true}) {
        machine device(on_context{shared_context(parts, options)});
        const auto statements = [&] { device.run(program); };
        is_fused ? sn::fuse(statements) : statements();
        if (auto same = same_elements(device.observations(), host.observations()); !same)
            return same << (is_fused ? "\nfused:" : "\nplain:") << text_of(program);
    }
    return testing::AssertionSuccess();
}

TEST_P(FusePrograms, AgreeWithTheHostSlow) {
    check_property(8, 16, [&](random_engine& random, std::size_t effort) {
        return agrees_with_the_host(GetParam(), random_program(random, 8 + effort));
    });
}

TEST_P(FusePrograms, EveryActionInTurnAgreesWithTheHost) {
    std::vector<instruction> program;
    for (std::size_t k = 0; k != static_cast<std::size_t>(action::count); ++k)
        program.push_back({static_cast<action>(k), k % 3, (k + 1) % 3, (k + 2) % 3, k % 2, 12'345});
    EXPECT_TRUE(agrees_with_the_host(GetParam(), program));
}

}  // namespace
}  // namespace sinter_test::fuse_programs
