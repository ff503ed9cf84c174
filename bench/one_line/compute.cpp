// The same program with Boost.Compute, including only the headers that it needs.

#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

int main() {
    namespace compute = boost::compute;
    using compute::lambda::_1;
    using compute::lambda::_2;
    compute::command_queue& queue = compute::system::default_queue();
    const compute::vector<float> x(1024, 1.0f, queue);
    const compute::vector<float> y(1024, 2.0f, queue);
    compute::vector<float> z(1024, queue.get_context());
    compute::transform(x.begin(), x.end(), y.begin(), z.begin(), _1 + 2 * _2, queue);
    const float first = z[0];
    return first == 5 ? 0 : 1;
}
