#define BENCH_COMPUTE 1
#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/for_each.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <span>

#include "harness/device.hpp"
#include "harness/measure.hpp"

namespace compute = boost::compute;
using compute::lambda::_1;
using compute::lambda::_2;

namespace bench::peer {

compute::command_queue& queue() {
    static auto* const only = [] {  // Never destroyed: runtimes may be gone by then.
        const compute::device device(chosen_device().handle());
        return new compute::command_queue(compute::context(device), device);
    }();
    return *only;
}

template <class T>
void write(compute::vector<T>& target, std::span<const T> host) {
    compute::copy(host.data(), host.data() + host.size(), target.begin(), queue());
}

template <class T>
compute::vector<T> upload(std::span<const T> host) {
    compute::vector<T> result(host.size(), queue().get_context());
    write(result, host);
    return result;
}

template <class T>
void download(const compute::vector<T>& source, std::span<T> host) {
    compute::copy(source.begin(), source.end(), host.data(), queue());
}

void wait() { queue().finish(); }

/// z = formula, a lambda expression of _1 for x and _2 for y.
template <class Z, class X, class Y, class Formula>
void transform(Z& z, const X& x, const Y& y, const Formula& formula) {
    compute::transform(x.begin(), x.end(), y.begin(), z.begin(), formula, queue());
}

}  // namespace bench::peer

#include "workloads.hpp"
