#pragma once

// Data that passes through the device in chunks, from and to pinned memory. Each chunk takes 16
// steps of an iteration, so that on a discrete GPU its three stages are of like length.

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "harness/elementwise.hpp"

#if BENCH_SINTER || BENCH_OPENCL
namespace bench::pipeline {

constexpr std::size_t chunks = 16;
constexpr int steps = 16;

/// From x, 16 times y = 0.5 y + x.
template <class Vector, class Step>
void iterate(Vector& y, Vector& between, const Vector& x, const Step& step) {
    for (int done = 0; done < steps; done += 2) {
        step(between, x, done == 0 ? x : y);
        step(y, x, between);
    }
}

inline float expected(float x) {
    float y = x;
    for (int done = 0; done < steps; ++done) y = 0.5F * y + x;
    return y;
}

#if BENCH_SINTER
class runner {
public:
    explicit runner(std::size_t chunk)
        : in(chunks * chunk), out(chunks * chunk), x_(chunk), y_(chunk), between_(chunk) {}

    void sequence() {
        for (std::size_t at = 0; at < in.size(); at += x_.size()) {
            x_.from_host(std::span(in).subspan(at, x_.size()));
            compute();
            y_.to_host(std::span(out).subspan(at, x_.size()));
        }
    }

    void overlapped() {
        std::vector<sn::future<>> pending;
        for (std::size_t at = 0; at < in.size(); at += x_.size()) {
            pending.push_back(from_host_async(x_, std::span(in).subspan(at, x_.size())));
            compute();
            pending.push_back(to_host_async(y_, std::span(out).subspan(at, x_.size())));
        }
        for (sn::future<>& transfer : pending) transfer.get();
    }

    sn::pinned_vector<float> in, out;

private:
    void compute() {
        iterate(y_, between_, x_, [](auto& z, const auto& x, const auto& y) { z = 0.5F * y + x; });
    }

    sn::vector<float> x_, y_, between_;
};
#else
class pinned_floats : public std::span<float> {
public:
    explicit pinned_floats(std::size_t n)
        : buffer_(peer::open_cl().context, CL_MEM_ALLOC_HOST_PTR, n * sizeof(float)) {
        void* const mapped = peer::open_cl().queue.enqueueMapBuffer(
            buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, n * sizeof(float));
        span::operator=({static_cast<float*>(mapped), n});
    }
    pinned_floats(const pinned_floats&) = delete;
    pinned_floats& operator=(const pinned_floats&) = delete;
    ~pinned_floats() { peer::open_cl().queue.enqueueUnmapMemObject(buffer_, data()); }

private:
    cl::Buffer buffer_;
};

/// Overlapped, it has two inputs and two outputs on the device, which take turns.
class runner {
public:
    explicit runner(std::size_t chunk) : in(chunks * chunk), out(chunks * chunk), chunk_(chunk) {}

    void sequence() {
        for (std::size_t at = 0; at < in.size(); at += chunk_) {
            peer::write<float>(x_[0], in.subspan(at, chunk_));
            iterate(y_[0], between_, x_[0], step_);
            peer::download(y_[0], out.subspan(at, chunk_));
        }
    }

    void overlapped() {
        const cl::CommandQueue& kernels = peer::open_cl().queue;
        const std::size_t bytes = chunk_ * sizeof(float);
        std::array<std::vector<cl::Event>, 2> computed, downloaded;
        for (std::size_t k = 0; k < chunks; ++k) {
            const std::size_t turn = k % 2;
            std::vector<cl::Event> ready = downloaded[turn];
            uploads_.enqueueWriteBuffer(x_[turn].buffer, CL_FALSE, 0, bytes, &in[k * chunk_],
                                        &computed[turn], &ready.emplace_back());
            uploads_.flush();
            kernels.enqueueBarrierWithWaitList(&ready);
            iterate(y_[turn], between_, x_[turn], step_);
            computed[turn] = downloaded[turn] = {cl::Event()};
            kernels.enqueueMarkerWithWaitList(nullptr, computed[turn].data());
            kernels.flush();
            downloads_.enqueueReadBuffer(y_[turn].buffer, CL_FALSE, 0, bytes, &out[k * chunk_],
                                         &computed[turn], downloaded[turn].data());
            downloads_.flush();
        }
        downloads_.finish();
    }

    pinned_floats in, out;

private:
    using floats = peer::vector<float>;

    std::size_t chunk_;
    std::array<floats, 2> x_{floats(chunk_), floats(chunk_)}, y_{floats(chunk_), floats(chunk_)};
    floats between_{chunk_};
    peer::by_hand step_{"0.5f * y + x"};
    cl::CommandQueue uploads_{peer::open_cl().context, peer::open_cl().device};
    cl::CommandQueue downloads_{peer::open_cl().context, peer::open_cl().device};
};
#endif

template <void (runner::*Run)()>
figures run(std::size_t n) {
    runner work((n + chunks - 1) / chunks);
    const auto source = random_data<float>(work.in.size(), 0);
    std::ranges::copy(source, work.in.begin());
    std::ranges::fill(work.out, -1.0F);
    return measure([&] { (work.*Run)(); },
                   [&] {
                       check_all(std::span<float>(work.out),
                                 [&](std::size_t i) { return expected(source[i]); });
                   });
}

const workload rows{
    {"pipeline/sequence", "16 chunks: upload, 16 axpys, download", large, 0,
     run<&runner::sequence>},
    {"pipeline/overlapped", "the same, asynchronously", large, 0, run<&runner::overlapped>},
};

}  // namespace bench::pipeline
#endif
