// Settings unlike the library's own, and included after its header.
#include <sinter/interop/opencl.hpp>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_TARGET_OPENCL_VERSION 200
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <chrono>
#include <span>
#include <thread>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

constexpr std::size_t count = 77;  // no part is a whole number of vectors
constexpr std::size_t bytes = count * sizeof(int);
using ints = std::vector<int>;

ints line(int start, int step) {
    return tabulate<int>(count, [&](int i) { return start + step * i; });
}

/// A program's own OpenCL objects.
struct program {
    cl::Device device{devices_of(layout::one_device).front().handle(), true};
    cl::Context context{device};
    cl::CommandQueue queue{context, device};

    cl::Buffer buffer(ints values, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return {context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data()};
    }

    ints read(const cl::Buffer& memory) const {
        ints values(count);
        queue.enqueueReadBuffer(memory, CL_TRUE, 0, bytes, values.data());
        return values;
    }
};

/// A runtime drops its own references shortly after a command ends.
template <class Condition>
bool soon(Condition condition) {
    for (int k = 0; k != 2000 && !condition(); ++k)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return condition();
}

cl::CommandQueue queue_in(const sn::context& ctx, std::size_t part) {
    return cl::CommandQueue(sn::queue_of(ctx, part), true);
}

/// One buffer a part, with no byte to spare, that the test reads and writes by OpenCL alone.
struct part_buffers {
    explicit part_buffers(const sn::context& devices) : ctx(devices) {
        for (std::size_t part = 0; part != ctx.size(); ++part) {
            queues.push_back(queue_in(ctx, part));
            owned.emplace_back(cl::Context(sn::opencl_context_of(ctx, part), true),
                               CL_MEM_READ_WRITE, sn::rows_of(ctx, count, part).size * sizeof(int));
            handles.push_back(owned.back()());
        }
        write(line(0, 1));
    }

    explicit part_buffers(const sn::vector<int>& data) : ctx(data.context()) {
        for (std::size_t part = 0; part != ctx.size(); ++part) {
            queues.push_back(queue_in(ctx, part));
            handles.push_back(owned.emplace_back(sn::buffer_of(data, part), true)());
        }
    }

    sn::vector<int> wrap() const { return sn::wrap<int>(ctx, handles, count); }

    void write(const ints& values) const {
        for (std::size_t part = 0; part != owned.size(); ++part) {
            const auto [first, size] = sn::rows_of(ctx, count, part);
            queues[part].enqueueWriteBuffer(owned[part], CL_TRUE, 0, size * sizeof(int),
                                            &values[first]);
        }
    }

    ints read() const {
        ints values(count);
        for (std::size_t part = 0; part != owned.size(); ++part) {
            const auto [first, size] = sn::rows_of(ctx, count, part);
            queues[part].enqueueReadBuffer(owned[part], CL_TRUE, 0, size * sizeof(int),
                                           &values[first]);
        }
        return values;
    }

    sn::context ctx;
    std::vector<cl::CommandQueue> queues;
    std::vector<cl::Buffer> owned;
    std::vector<cl_mem> handles;
};

TEST(OwnQueue, ComputesInTheProgramsBufferAndLeavesReferenceCountsAsBefore) {
    const program own;
    const auto context_references = [&] {
        return own.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>();
    };
    const auto queue_references = [&] { return own.queue.getInfo<CL_QUEUE_REFERENCE_COUNT>(); };
    const cl_uint of_context = context_references();
    const cl_uint of_queue = queue_references();
    {
        const cl::Buffer memory = own.buffer(line(0, 1));
        const sn::context ctx = sn::context_from(own.queue(), test_options());
        EXPECT_EQ(sn::queue_of(ctx), own.queue());
        EXPECT_EQ(sn::opencl_context_of(ctx), own.context());
        EXPECT_EQ(ctx.devices(), devices_of(layout::one_device));
        {
            auto w = sn::wrap<int>(ctx, memory(), count);
            EXPECT_EQ(sn::buffer_of(w), memory());
            w += 1;
        }
        EXPECT_EQ(own.read(memory), line(1, 1));
        EXPECT_TRUE(soon([&] { return memory.getInfo<CL_MEM_REFERENCE_COUNT>() == 1; }));
        EXPECT_EQ(ctx.stats().allocations, 0U);
    }
    EXPECT_TRUE(soon([&] { return queue_references() == of_queue; })) << queue_references();
    EXPECT_TRUE(soon([&] { return context_references() == of_context; })) << context_references();
}

TEST(OwnQueue, SeveralQueuesAreParts) {
    const program first;
    const program second;
    const cl::CommandQueue beside(first.context, first.device);
    const sn::context ctx =
        sn::context_from({first.queue(), beside(), second.queue()}, {1, 2, 1}, test_options());
    EXPECT_EQ(sn::queue_of(ctx, 1), beside());
    EXPECT_EQ(sn::opencl_context_of(ctx, 2), second.context());
    const part_buffers own(ctx);
    own.wrap() = sn::reverse(own.wrap());
    EXPECT_EQ(own.read(), line(76, -1));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::queue_of(ctx); }, {"3 parts"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::event_of(ctx, 3); }, {"no part 3"}));
}

TEST(OwnQueue, OnASubDevice) {
    program own;
    const std::array<cl_device_partition_property, 3> equally{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_uint most = 0;
    if (clCreateSubDevices(own.device(), equally.data(), 0, nullptr, &most) != CL_SUCCESS)
        GTEST_SKIP() << "the device cannot be split";
    std::vector<cl::Device> pieces;
    own.device.createSubDevices(equally.data(), &pieces);
    const cl::Context context(pieces[0]);
    const cl::CommandQueue queue(context, pieces[0]);
    const sn::context ctx = sn::context_from(queue(), test_options());
    EXPECT_EQ(ctx.devices()[0].handle(), queue.getInfo<CL_QUEUE_DEVICE>()());
    EXPECT_EQ(ctx.devices()[0].selector(), devices_of(layout::one_device)[0].selector());
    const part_buffers memory(ctx);
    memory.wrap() += 1;
    EXPECT_EQ(memory.read(), line(1, 1));
}

TEST(OwnQueue, BadQueuesAreRefused) {
    EXPECT_TRUE(throws<sn::device_error>([] { sn::context_from(nullptr); }, {"valid"}));
    EXPECT_THROW(sn::context_from(std::vector<cl_command_queue>()), sn::device_error);
    const program own;
    const cl::CommandQueue unordered(own.context, own.device,
                                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::context_from(unordered()); },
                                         {"out of order", "wait_for"}));
}

/// The program's objects, on a shared context whose kernels are built already.
struct Buffers : testing::Test {
    sn::context ctx = shared_context(layout::one_device);
    program own{.context = cl::Context(sn::opencl_context_of(ctx), true),
                .queue = queue_in(ctx, 0)};
};

TEST_F(Buffers, SizeContextAndKindAreChecked) {
    const cl::Buffer memory = own.buffer(line(0, 1));
    EXPECT_TRUE(
        throws<sn::shape_error>([&] { sn::wrap<int>(ctx, memory(), count + 1); }, {"308", "312"}));
    EXPECT_THROW(sn::wrap<int>(ctx, memory(), -1), sn::shape_error);
    EXPECT_THROW(sn::wrap<int>(ctx, {memory(), memory()}, count), sn::shape_error);
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::wrap<int>(ctx, nullptr, count); }, {"null"}));
    EXPECT_TRUE(throws<sn::device_error>(
        [&] { sn::wrap<int>(ctx, program().buffer(line(0, 1))(), count); }, {"context_from"}));
    EXPECT_TRUE(sn::wrap<int>(ctx, nullptr, 0, 3).empty());
    EXPECT_EQ(memory.getInfo<CL_MEM_REFERENCE_COUNT>(), 1U);
}

TEST_F(Buffers, AccessFlagsAreObeyed) {
    const cl::Buffer input = own.buffer(line(0, 1), CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    const cl::Buffer output = own.buffer(line(0, 0), CL_MEM_WRITE_ONLY);
    auto in = sn::wrap<int>(ctx, input(), count);
    auto out = sn::wrap<int>(ctx, output(), count);
    EXPECT_TRUE(throws<sn::error>([&] { in += 1; }, {"read-only"}));
    EXPECT_TRUE(throws<sn::error>([&] { in = sn::vector<int>(ctx, count); }, {"read-only"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { in.to_host(); }, {"CL_MEM_HOST_"}));
    out = in;
    EXPECT_TRUE(throws<sn::error>([&] { out += 1; }, {"CL_MEM_WRITE_ONLY"}));
    EXPECT_TRUE(holds(out, line(0, 1)));
}

TEST_F(Buffers, SubBuffersMayNotOverlapALiveWrapper) {
    const std::size_t gap = own.device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
    cl::Buffer whole = own.buffer(ints(gap / sizeof(int) + count, 4));
    const cl_buffer_region region{gap, bytes};
    const cl::Buffer tail = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    auto w = sn::wrap<int>(ctx, tail(), count);
    EXPECT_TRUE(throws<sn::error>([&] { sn::wrap<char>(ctx, whole(), gap + 1); }, {"overlaps"}));
    EXPECT_NO_THROW(sn::wrap<char>(ctx, whole(), gap));
    w += 1;
    EXPECT_EQ(own.read(tail), line(5, 0));
}

TEST_F(Buffers, SvmIsUsedInPlace) {
    ints ordinary(count);
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::wrap_svm(ctx, ordinary.data(), count); },
                                         {"wrap_host"}));
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(own.device(), CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, nullptr);
    if (svm == 0) GTEST_SKIP() << "the device has no SVM";

    auto* const memory = static_cast<int*>(clSVMAlloc(own.context(), CL_MEM_READ_WRITE, bytes, 0));
    const auto copy = [&](int* to, const int* from) {
        EXPECT_EQ(clEnqueueSVMMemcpy(own.queue(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr),
                  CL_SUCCESS);
    };
    {
        auto w = sn::wrap_svm(ctx, memory, count);
        for (const int step : {1, 2}) {
            copy(memory, line(0, step).data());
            w = sn::reverse(sn::wrap_svm(ctx, memory, count));
            copy(ordinary.data(), memory);
            EXPECT_EQ(ordinary, line(76 * step, -step));
        }
        w += 1;
    }
    copy(ordinary.data(), memory);
    EXPECT_EQ(ordinary, line(153, -2));
    clSVMFree(own.context(), memory);
}

TEST_F(Buffers, EventsOrderAnotherQueueBothWays) {
    const cl::CommandQueue other(own.context, own.device);
    const cl::Buffer memory = own.buffer(line(0, 0));
    auto w = sn::wrap<int>(ctx, memory(), count);
    const ints given = line(0, 1);
    ints got(count);
    sn::fuse([&] {
        cl::Event written;
        other.enqueueWriteBuffer(memory, CL_FALSE, 0, bytes, given.data(), nullptr, &written);
        sn::wait_for(ctx, written());
        w += 1;
        const std::vector computed{cl::Event(sn::event_of(ctx).handle(), true)};
        other.enqueueReadBuffer(memory, CL_TRUE, 0, bytes, got.data(), &computed);
    });
    EXPECT_EQ(got, line(1, 1));
    EXPECT_THROW(sn::wait_for(ctx, nullptr), sn::device_error);
}

TEST_F(Buffers, AnEventHoldsTheQueueButNotTheHost) {
    if (ctx.devices()[0].info().is_simulator) GTEST_SKIP() << "Oclgrind runs work as it is flushed";
    cl::UserEvent gate(own.context);
    sn::wait_for(ctx, gate());
    const cl::Event after(sn::event_of(ctx).handle(), true);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_GT(after.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
    gate.setStatus(CL_COMPLETE);
    after.wait();
}

TEST_F(Buffers, TheHostWaitsForAnEventOfAnotherContext) {
    const program elsewhere;
    const cl::Buffer memory = elsewhere.buffer(line(0, 1));
    ints got(count);
    cl::Event read;
    elsewhere.queue.enqueueReadBuffer(memory, CL_FALSE, 0, bytes, got.data(), nullptr, &read);
    sn::wait_for(ctx, read());
    EXPECT_EQ(got, line(0, 1));
}

SINTER_TEST_SUITE(SharedMemory);

TEST_P(SharedMemory, EveryAssignmentWritesTheMemoryItself) {
    const part_buffers own(ctx);
    auto w = own.wrap();
    w = sn::reverse(w);
    EXPECT_EQ(own.read(), line(76, -1));
    w = sn::vector<int>(line(0, 2));
    EXPECT_EQ(own.read(), line(0, 2));
    const sn::vector<int> other(line(0, 3));
    w = other;
    EXPECT_EQ(own.read(), line(0, 3));
    {
        const auto kept = w + 1;
        w = sn::vector<int>(count);
    }
    EXPECT_EQ(own.read(), line(0, 0));
    w.from_host(line(0, 4));
    EXPECT_EQ(own.read(), line(0, 4));
}

TEST_P(SharedMemory, AnOrdinaryTargetTakesOnlyTheValues) {
    const part_buffers own(ctx);
    sn::vector<int> x(count);
    x = own.wrap();
    own.write(line(9, 0));
    EXPECT_TRUE(holds(x, line(0, 1)));
}

TEST_P(SharedMemory, WrappingTwiceGivesOneArray) {
    const part_buffers own(ctx);
    own.wrap() = sn::reverse(own.wrap());
    EXPECT_EQ(own.read(), line(76, -1));
    const auto w = own.wrap();
    EXPECT_TRUE(throws<sn::error>([&] { sn::wrap<float>(ctx, own.handles, count); }, {"overlaps"}));
}

TEST_P(SharedMemory, ForeignWritesAreAlwaysSeen) {
    const part_buffers own(ctx);
    const auto w = own.wrap();
    for (const int step : {1, 2}) {
        own.write(line(0, step));
        EXPECT_TRUE(holds(sn::eval(sn::reverse(w)), line(76 * step, -step)));
    }
}

TEST_P(SharedMemory, FuseRunsBeforeAHandleLeavesOrAWrapperGoes) {
    const part_buffers own(ctx);
    sn::fuse([&] {
        own.wrap() += 1;
        EXPECT_EQ(own.read(), line(1, 1));
        auto w = own.wrap();
        w += 1;
        sn::queue_of(ctx, 0);
        EXPECT_EQ(own.read(), line(2, 1));
        w += 1;
        sn::buffer_of(w, 0);
        EXPECT_EQ(own.read(), line(3, 1));
    });
}

TEST_P(SharedMemory, ABufferHandedOutStaysTheArraysAndOutOfThePool) {
    sn::vector<int> x(count);
    const part_buffers held(x);
    EXPECT_EQ(held.read(), line(0, 0));
    held.write(line(0, 1));
    x = sn::reverse(held.wrap());
    EXPECT_EQ(held.read(), line(76, -1));
    x = sn::vector<int>(line(0, 2));
    EXPECT_EQ(sn::buffer_of(x, 0), held.handles[0]);
    sn::fuse([&] {
        sn::vector<int> local = std::move(x);
        local += 1;
    });
    const sn::vector<int> next(line(9, 0));
    EXPECT_EQ(held.read(), line(1, 2));
}

TEST_P(SharedMemory, HostMemoryChangesHandsAtFinish) {
    // The elements start off a vector's boundary, and have neighbours.
    ints memory(count + 2, -1);
    const std::span inner(&memory[1], count);
    const auto values = [&] { return ints(inner.begin(), inner.end()); };
    {
        auto w = sn::wrap_host(ctx, inner);
        for (const int step : {1, 2}) {
            std::ranges::copy(line(0, step), inner.begin());
            w = sn::reverse(sn::wrap_host(ctx, inner));
            ctx.finish();
            EXPECT_EQ(values(), line(76 * step, -step));
        }
        inner[76] = 9;
        EXPECT_EQ(int(w[76]), 9);
        w[76] = 0;
        w += 1;
        EXPECT_TRUE(throws<sn::error>([&] { sn::wrap_host(ctx, memory); }, {"overlaps"}));
    }
    EXPECT_EQ(values(), line(153, -2));
    sn::fuse([&] {
        sn::wrap_host(ctx, inner) += 1;
        EXPECT_EQ(values(), line(154, -2));
    });
    EXPECT_EQ(memory.front(), -1);
    EXPECT_EQ(memory.back(), -1);
}

template <class Range>
concept can_wrap = requires(sn::context ctx) { sn::wrap_host(ctx, std::declval<Range>()); };
static_assert(can_wrap<ints&> && can_wrap<std::span<int>> && !can_wrap<ints>);

TEST_P(SharedMemory, ConstantHostMemoryIsAnExpression) {
    static constexpr std::array<int, 4> constants{1, 2, 3, 4};
    EXPECT_TRUE(holds(sn::eval(sn::wrap_host(ctx, constants)), {1, 2, 3, 4}));
    ints memory = line(0, 1);
    const auto w = sn::wrap_host(ctx, std::as_const(memory));
    static_assert(!std::is_assignable_v<std::remove_const_t<decltype(w)>&, int>);
    EXPECT_TRUE(holds(sn::eval(w), line(0, 1)));
    ctx.finish();
    std::ranges::fill(memory, 5);
    EXPECT_TRUE(holds(sn::eval(w), line(5, 0)));
}

TEST_P(SharedMemory, MatricesAndReductions) {
    ints memory = line(0, 1);
    EXPECT_THROW(sn::wrap_host(ctx, memory, 7, 12), sn::shape_error);
    const sn::matrix<int> m = sn::wrap_host(ctx, memory, 7, 11);
    EXPECT_EQ(int(m(5, 2)), 57);
    EXPECT_EQ(sn::sum(m).get(), 76 * 77 / 2);
}

TEST_P(SharedMemory, SlowKernelsOfEveryLayoutKeepInsideTheMemory) {
    constexpr std::size_t rows = 13;
    constexpr std::size_t columns = 45;
    // Three arrays, each with one element before and after it.
    ints memory(2 * rows * columns + rows + 4, -1);
    const std::span all(memory);
    auto a = sn::wrap_host(ctx, all.subspan(1, rows * columns), rows, columns);
    auto b = sn::wrap_host(ctx, all.subspan(a.size() + 2, a.size()), columns, rows);
    auto sums = sn::wrap_host(ctx, all.subspan(2 * a.size() + 3, rows));
    a = sn::index();
    a = sn::neighbor(a, {1, 0}, sn::edge::wrap);
    b = sn::transpose(a);
    sums = sn::sum(a, sn::axis{1});
    ctx.finish();

    const auto at = [](int row, int column) { return (row + 1) % 13 * 45 + column; };
    ints expected{-1};
    for (const ints& values : {tabulate<int>(a.size(), [&](int i) { return at(i / 45, i % 45); }),
                               tabulate<int>(a.size(), [&](int i) { return at(i % 13, i / 13); }),
                               tabulate<int>(rows, [&](int row) { return 45 * at(row, 22); })}) {
        expected.insert(expected.end(), values.begin(), values.end());
        expected.push_back(-1);
    }
    EXPECT_EQ(memory, expected);
}

}  // namespace
}  // namespace sinter_test
