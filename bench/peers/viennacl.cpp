#define BENCH_VIENNACL 1
#define VIENNACL_WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS

#include <span>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/vector.hpp>

#include "harness/device.hpp"
#include "harness/measure.hpp"

namespace bench::peer {

void use_chosen_device() {
    [[maybe_unused]] static const bool done = [] {
        cl_device_id device = chosen_device().handle();
        cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        viennacl::ocl::setup_context(0, context, device,
                                     clCreateCommandQueue(context, device, 0, nullptr));
        return true;
    }();
}

template <class T>
viennacl::vector<T> upload(std::span<const T> host) {
    use_chosen_device();
    viennacl::vector<T> result(host.size());
    viennacl::fast_copy(host.data(), host.data() + host.size(), result.begin());
    return result;
}

template <class T>
void download(const viennacl::vector<T>& source, std::span<T> host) {
    viennacl::fast_copy(source.begin(), source.end(), host.data());
}

void wait() { viennacl::backend::finish(); }

}  // namespace bench::peer

#include "workloads.hpp"
