#define BENCH_SINTER 1

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <sinter/interop/odeint.hpp>
#include <sinter/sinter.hpp>
#include <span>

#include "harness/measure.hpp"

namespace sn = sinter;

namespace bench::peer {

template <class T>
void write(sn::vector<T>& target, std::span<const T> host) {
    target.from_host(host);
}

template <class T>
sn::vector<T> upload(std::span<const T> host) {
    return sn::vector<T>(host);
}

template <class T, std::size_t Rank>
void download(const sn::array<T, Rank>& source, std::span<T> host) {
    source.to_host(host);
}

void wait() { sn::finish(); }

/// What one more call costs.
figures counts_of(const action& call) {
    const auto before = sn::default_context().stats();
    call();
    wait();
    const auto after = sn::default_context().stats();
    return {{"launches", static_cast<double>(after.launches - before.launches)},
            {"allocations", static_cast<double>(after.allocations - before.allocations)}};
}

/// Makes another context the default one while it lives.
class using_context {
public:
    explicit using_context(const sn::context& other) { sn::set_default_context(other); }
    using_context(const using_context&) = delete;
    using_context& operator=(const using_context&) = delete;
    ~using_context() { sn::set_default_context(previous_); }

private:
    sn::context previous_ = sn::default_context();
};

}  // namespace bench::peer

#include "workloads.hpp"
