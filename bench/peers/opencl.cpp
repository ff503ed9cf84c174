// Kernels written by hand: what the device can do for one statement, with no library in the way.

#define BENCH_OPENCL 1
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

#include <CL/opencl.hpp>
#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "harness/device.hpp"
#include "harness/measure.hpp"

namespace bench::peer {

constexpr std::size_t group_size = 256;
constexpr std::size_t most_lanes = 16;

struct runtime {
    bool is_gpu = chosen_device().is_gpu();
    cl::Device device{chosen_device().handle(), true};
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
    std::vector<cl::CommandQueue> further_queues;  ///< Of the row that is running.
};

runtime& open_cl() {
    static auto* const only = new runtime;  // Never destroyed: runtimes may be gone by then.
    return *only;
}

constexpr std::size_t round_up(std::size_t n, std::size_t step) {
    return (n + step - 1) / step * step;
}

/// Padded to whole work-groups, so that kernels need no tail.
template <class T>
struct vector {
    explicit vector(std::size_t n)
        : size(n),
          buffer(open_cl().context, CL_MEM_READ_WRITE,
                 round_up(n, group_size * most_lanes) * sizeof(T)) {}

    std::size_t size;
    cl::Buffer buffer;
};

template <class T>
void write(vector<T>& target, std::span<const T> host) {
    open_cl().queue.enqueueWriteBuffer(target.buffer, CL_TRUE, 0, host.size_bytes(), host.data());
}

template <class T>
vector<T> upload(std::span<const T> host) {
    vector<T> result(host.size());
    write(result, host);
    return result;
}

template <class T>
void download(const vector<T>& source, std::span<T> host) {
    open_cl().queue.enqueueReadBuffer(source.buffer, CL_TRUE, 0, host.size_bytes(), host.data());
}

void wait() {
    for (const auto& queue : open_cl().further_queues) queue.flush();
    open_cl().queue.finish();
    for (const auto& queue : open_cl().further_queues) queue.finish();
}

template <class T>
std::string type_name() {
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
    const std::string sign = std::is_unsigned_v<T> ? "u" : "";
    return sign + (sizeof(T) == 1   ? "char"
                   : sizeof(T) == 2 ? "short"
                   : sizeof(T) == 4 ? "int"
                                    : "long");
}

/// The kernel called `run` in `source`.
cl::Kernel build(const std::string& source, const std::string& options) {
    const cl::Program program(open_cl().context, source);
    try {
        program.build(options.c_str());
    } catch (const cl::Error&) {
        throw std::runtime_error(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(open_cl().device));
    }
    return {program, "run"};
}

constexpr const char* elementwise_source = R"(
    #define PASTE(a, b) a##b
    #define JOIN(a, b) PASTE(a, b)
    #define WIDE(type) JOIN(type, LANES)
    #define AS(type, value) JOIN(convert_, WIDE(type))(value)

    kernel void run(global WIDE(Z)* restrict zs, global const WIDE(X)* restrict xs,
                    global const WIDE(Y)* restrict ys) {
        const size_t i = get_global_id(0);
        const WIDE(X) x = xs[i];
        const WIDE(Y) y = ys[i];
        const WIDE(Z) z = FORMULA;
    #if STREAM
        __builtin_nontemporal_store(z, zs + i);
    #else
        zs[i] = z;
    #endif
    }
)";

/// The statement z = formula, where the formula is OpenCL C over the short vectors x and y, and
/// AS(type, v) converts one. A GPU's work-item takes 16 bytes; a CPU's takes 16 elements, and
/// streams a large result past the caches. Each row has a copy, which builds at its first call.
class by_hand {
public:
    explicit by_hand(std::string formula) : formula_(std::move(formula)) {}

    template <class Z, class X, class Y>
    void operator()(vector<Z>& z, const vector<X>& x, const vector<Y>& y,
                    const cl::CommandQueue& queue = open_cl().queue) const {
        const bool is_gpu = open_cl().is_gpu;
        const std::size_t lanes =
            is_gpu ? 16 / std::max({sizeof(Z), sizeof(X), sizeof(Y)}) : most_lanes;
        if (!kernel_.get()) {
            const bool stream = !is_gpu && z.size * sizeof(Z) >= 1U << 24;
            kernel_ = build("#define FORMULA " + formula_ + elementwise_source,
                            "-DZ=" + type_name<Z>() + " -DX=" + type_name<X>() +
                                " -DY=" + type_name<Y>() + " -DLANES=" + std::to_string(lanes) +
                                (stream ? " -DSTREAM=1" : " -DSTREAM=0"));
        }
        const std::size_t items = round_up(z.size, lanes) / lanes;
        const std::size_t group = std::min(items, group_size);
        kernel_.setArg(0, z.buffer);
        kernel_.setArg(1, x.buffer);
        kernel_.setArg(2, y.buffer);
        queue.enqueueNDRangeKernel(kernel_, cl::NullRange, round_up(items, group), group);
    }

private:
    std::string formula_;
    mutable cl::Kernel kernel_;
};

constexpr const char* sum_source = R"(
    #define TERM(T, i) FORMULA(((global const T*)xs)[i], ((global const T*)ys)[i])

    kernel void run(global float* sums, global const float* xs, global const float* ys, uint n) {
        const uint id = get_global_id(0), items = get_global_size(0);
    #if GPU
        float4 wide = 0;
        #pragma unroll 4
        for (uint i = id; i < n / 4; i += items) wide += TERM(float4, i);
        const uint done = n / 4 * 4;
    #else
        float16 wider = 0;
        const uint chunk = (n / 16 + items - 1) / items, end = min(n / 16, (id + 1) * chunk);
        for (uint i = id * chunk; i < end; ++i) wider += TERM(float16, i);
        const float4 wide = wider.lo.lo + wider.lo.hi + wider.hi.lo + wider.hi.hi;
        const uint done = n / 16 * 16;
    #endif
        float sum = wide.x + wide.y + wide.z + wide.w;
        for (uint i = done + id; i < n; i += items) sum += TERM(float, i);
    #if GPU
        local float shared[256];
        const uint lane = get_local_id(0);
        shared[lane] = sum;
        for (uint distance = 128; distance > 0; distance /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (lane < distance) shared[lane] = sum += shared[lane + distance];
        }
    #endif
        if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
    }
)";

/// The sum of a formula over the floats x and y: a partial sum a work-group, which the host reads
/// and adds.
class sum_by_hand {
public:
    explicit sum_by_hand(std::string formula) : formula_(std::move(formula)) {}

    double operator()(const vector<float>& x, const vector<float>& y) const {
        const bool is_gpu = open_cl().is_gpu;
        if (!kernel_.get()) {
            kernel_ = build("#define FORMULA(x, y) " + formula_ + sum_source,
                            is_gpu ? "-DGPU=1" : "-DGPU=0");
            partials_.resize(std::min(x.size / 4096 + 1, 8 * chosen_device().compute_units()));
            sums_ = vector<float>(partials_.size()).buffer;
        }
        const std::size_t group = is_gpu ? group_size : 1;
        kernel_.setArg(0, sums_);
        kernel_.setArg(1, x.buffer);
        kernel_.setArg(2, y.buffer);
        kernel_.setArg(3, static_cast<cl_uint>(x.size));
        const cl::CommandQueue& queue = open_cl().queue;
        queue.enqueueNDRangeKernel(kernel_, cl::NullRange, partials_.size() * group, group);
        queue.enqueueReadBuffer(sums_, CL_TRUE, 0, partials_.size() * sizeof(float),
                                partials_.data());
        return std::accumulate(partials_.begin(), partials_.end(), 0.0);
    }

private:
    std::string formula_;
    mutable cl::Kernel kernel_;
    mutable cl::Buffer sums_;
    mutable std::vector<float> partials_;
};

}  // namespace bench::peer

#include "workloads.hpp"
