#include <algorithm>
#include <complex>
#include <map>
#include <span>
#include <thread>

#include <sinter/device/impl/async_transfer.hpp>
#include <sinter/device/impl/pinned_blocks.hpp>
#include <sinter/device/transfer.hpp>
#include <sinter/exec/context_state.hpp>
#include <sinter/expr/async.hpp>
#include <sinter/interop/opencl.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using ints = sn::vector<int>;
using pinned_ints = sn::pinned_vector<int>;
constexpr std::size_t size = 1003;

detail::queue& first_queue(const sn::context& ctx) { return ctx.state().parts[0]->commands; }

/// Has the context transfer as a discrete GPU does, or else as a CPU does.
sn::context with_staging(const sn::context& ctx, bool is_staged) {
    for (const auto& part : ctx.state().parts) {
        detail::transfer_policy& policy = detail::transfer_policy_of(part->commands);
        policy.staged = is_staged;
        policy.plain_upload_bytes = policy.plain_download_bytes = 64;
        policy.slot_bytes = 1024;
    }
    return ctx;
}

template <class Range>
std::vector<int> plain(const Range& values) {
    return {values.begin(), values.end()};
}

pinned_ints pinned_counting(const sn::context& ctx, std::size_t count) {
    const std::vector<int> values = counting<int>(count);
    return {values.begin(), values.end(), ctx};
}

std::vector<int> doubled(std::size_t count) {
    return tabulate<int>(count, [](int i) { return 2 * i; });
}

/// Through the same two arrays, with no wait until the end.
void double_in_chunks(const sn::context& ctx, std::span<const int> in, std::span<int> out) {
    ints x(ctx, size);
    ints y(ctx, size);
    std::vector<sn::future<>> pending;
    for (std::size_t at = 0; at != in.size(); at += size) {
        pending.push_back(sn::from_host_async(x, in.subspan(at, size)));
        y = x + x;
        pending.push_back(sn::to_host_async(y, out.subspan(at, size)));
    }
    for (sn::future<>& transfer : pending) transfer.get();
}

/// The parameters are the layout, and whether transfers are staged.
class AsyncTransfers : public testing::TestWithParam<std::tuple<layout, bool>> {
protected:
    void TearDown() override { EXPECT_NO_THROW(ctx.finish()); }

    static layout parts() { return std::get<0>(GetParam()); }
    static bool is_staged() { return std::get<1>(GetParam()); }
    static sn::context own_context() { return with_staging(fresh_context(parts()), is_staged()); }

    static sn::context kept_context() {
        static std::map<ParamType, sn::context> contexts;
        if (!contexts.contains(GetParam())) contexts.emplace(GetParam(), own_context());
        return contexts.at(GetParam());
    }

    sn::context ctx = kept_context();
};

INSTANTIATE_TEST_SUITE_P(, AsyncTransfers,
                         testing::Combine(testing::Values(layout::one_device, layout::split),
                                          testing::Bool()));

TEST_P(AsyncTransfers, ChunksPassThroughTheSameArrays) {
    constexpr std::size_t total = 9 * size;
    const pinned_ints in = pinned_counting(ctx, total);
    pinned_ints out(total, ctx);
    const sn::statistics before = ctx.stats();
    double_in_chunks(ctx, in, out);
    EXPECT_EQ(plain(out), doubled(total));
    EXPECT_EQ(ctx.stats().bytes_to_device - before.bytes_to_device, total * sizeof(int));
    EXPECT_EQ(ctx.stats().bytes_to_host - before.bytes_to_host, total * sizeof(int));
    // Two arrays, and two spares each way, however many chunks there are.
    EXPECT_LE(ctx.stats().allocations - before.allocations, (is_staged() ? 6 : 2) * ctx.size());

    std::vector<int> pageable(total);
    double_in_chunks(ctx, counting<int>(total), pageable);
    EXPECT_EQ(pageable, doubled(total));
}

TEST_P(AsyncTransfers, EachTakesEffectWhereItIsCalled) {
    const pinned_ints first = pinned_counting(ctx, size);
    const pinned_ints second(size, 7, ctx);
    pinned_ints seen(size, ctx);
    ints x(ctx, size);
    ints y(ctx, size);
    auto blank = sn::to_host_async(x);
    const auto up = sn::from_host_async(x, first);
    y = x + x;
    auto down = sn::to_host_async(x, seen);
    const auto again = sn::from_host_async(x, second);
    EXPECT_TRUE(holds(x, plain(second)));
    EXPECT_TRUE(holds(y, doubled(size)));
    down.get();
    EXPECT_EQ(seen, first);
    EXPECT_EQ(blank.get(), std::vector<int>(size));
}

TEST_P(AsyncTransfers, ContiguousViewsNeedNoKernel) {
    const pinned_ints in = pinned_counting(ctx, 40);
    sn::matrix<int> a(ctx, 10, 8);
    const std::uint64_t launches = ctx.stats().launches;
    const auto up = sn::from_host_async(a(sn::range(2, 7)), in);
    EXPECT_EQ(sn::to_host_async(a(3, sn::range(1, 4))).get(), (std::vector{9, 10, 11}));
    EXPECT_EQ(sn::to_host_async(flatten(a)(sn::range(54, 58))).get(), (std::vector{38, 39, 0, 0}));
    EXPECT_TRUE(holds(a, tabulate<int>(80, [](int i) { return i < 16 || i >= 56 ? 0 : i - 16; })));
    EXPECT_EQ(ctx.stats().launches, launches);
}

TEST_P(AsyncTransfers, OtherViewsAndExpressionsAreEvaluated) {
    const std::vector in{1, 2, 3};
    ints x(ctx, 6);
    const auto up = sn::from_host_async(x(sn::range(0, 6, 2)), in);
    EXPECT_EQ(sn::to_host_async(x + x).get(), (std::vector{2, 0, 4, 0, 6, 0}));
    const sn::vector<bool> mask(ctx, {true, false, true});
    EXPECT_EQ(sn::to_host_async(mask).get(), (std::vector{true, false, true}));
}

TEST_P(AsyncTransfers, AMemberIsNotItsWholeElement) {
    const std::vector<std::complex<float>> in{{1, 2}, {3, 4}, {5, 6}};
    sn::vector<std::complex<float>> z(ctx, 3);
    const auto up = sn::from_host_async(z, in);
    EXPECT_EQ(sn::to_host_async(z).get(), in);
    EXPECT_EQ(sn::to_host_async(imag(z)).get(), (std::vector<float>{2, 4, 6}));
}

TEST_P(AsyncTransfers, WrappedMemoryIsWrittenInPlace) {
    const pinned_ints in = pinned_counting(ctx, size);
    std::vector<int> memory(size, 7);
    ints x = sn::wrap_host(ctx, memory);
    auto before = sn::to_host_async(x);
    const auto up = sn::from_host_async(x, in);
    ctx.finish();
    EXPECT_EQ(memory, plain(in));
    EXPECT_EQ(before.get(), std::vector(size, 7));
}

TEST_P(AsyncTransfers, InsideFuseStatementsKeepTheirOrder) {
    const pinned_ints in = pinned_counting(ctx, 3 * size);
    pinned_ints out(in.size(), ctx);
    sn::fuse([&] { double_in_chunks(ctx, in, out); });
    EXPECT_EQ(plain(out), doubled(in.size()));
}

TEST_P(AsyncTransfers, ADroppedFutureAndFinishBothWait) {
    const ints x(ctx, counting<int>(size));
    pinned_ints pinned(size, ctx);
    std::vector<int> pageable(size);
    static_cast<void>(sn::to_host_async(x, pinned));
    static_cast<void>(sn::to_host_async(x, pageable));
    EXPECT_EQ(plain(pinned), counting<int>(size));
    EXPECT_EQ(pageable, counting<int>(size));

    std::ranges::fill(pinned, 0);
    std::ranges::fill(pageable, 0);
    const std::array pending{sn::to_host_async(x, pinned), sn::to_host_async(x, pageable)};
    ctx.finish();
    EXPECT_TRUE(pending[0].ready() && pending[1].ready());
    EXPECT_EQ(plain(pinned), counting<int>(size));
    EXPECT_EQ(pageable, counting<int>(size));
}

TEST_P(AsyncTransfers, AFutureOutlivesItsArrayAndContext) {
    std::vector<sn::future<std::vector<int>>> pending;
    {
        const sn::context own = own_context();
        // Each array takes the memory of the one before.
        for (int k = 0; k != 5; ++k)
            pending.push_back(sn::to_host_async(ints(own, std::vector(size, k))));
    }
    for (int k = 0; auto& result : pending) EXPECT_EQ(result.get(), std::vector(size, k++));
}

TEST_P(AsyncTransfers, FreeingPinnedMemoryWaits) {
    ints x(ctx, size);
    sn::future<> up;
    sn::future<> down;
    {
        pinned_ints host = pinned_counting(ctx, size);
        up = sn::from_host_async(x, host);
        down = sn::to_host_async(x, host);
    }
    EXPECT_TRUE(up.ready() && down.ready());
    EXPECT_TRUE(holds(x, counting<int>(size)));
}

TEST_P(AsyncTransfers, PinnedMemoryOutlivesItsContextAndServesOthers) {
    int* const memory = sn::pinned_allocator<int>(own_context()).allocate(size);
    const std::span host(memory, size);
    std::ranges::copy(counting<int>(size), memory);
    double_in_chunks(ctx, host, host);
    EXPECT_EQ(plain(host), doubled(size));
    sn::pinned_allocator<int>().deallocate(memory, size);
}

TEST_P(AsyncTransfers, BlockingTransfersKnowPinnedMemory) {
    pinned_ints host = pinned_counting(ctx, size);
    const ints x(ctx, host);
    std::ranges::fill(host, 0);
    x.to_host(host);
    EXPECT_EQ(plain(host), counting<int>(size));

    const auto is_pinned = [](const sn::context& owner, const int* first, std::size_t count) {
        const detail::buffer memory = first_queue(owner).allocate(count * sizeof(int));
        return is_pinned_for(detail::raw_range({&first_queue(owner), &memory, 0, memory.size()}),
                             first);
    };
    EXPECT_EQ(is_pinned(ctx, &host[1], size - 1), is_staged());
    EXPECT_FALSE(is_pinned(ctx, &host[1], size));
    EXPECT_FALSE(is_pinned(ctx, counting<int>(size).data(), size));
    EXPECT_FALSE(is_pinned(own_context(), host.data(), size));
}

TEST_P(AsyncTransfers, GetReportsAFaultOnce) {
    const ints zeros(ctx, size);
    const ints good(ctx, counting<int>(size));
    ints x = good / zeros;
    auto bad = sn::to_host_async(x);
    auto unrelated = sn::to_host_async(good);
    EXPECT_EQ(unrelated.get(), counting<int>(size));
    EXPECT_TRUE(throws<sn::range_error>([&] { bad.get(); }, {"zero"}));
    EXPECT_NO_THROW(x.to_host());

    x = good / zeros;
    bad = sn::to_host_async(x);
    const std::vector<int> fresh(size, 1);
    const auto up = sn::from_host_async(x, fresh);
    EXPECT_TRUE(holds(x, fresh));
    EXPECT_TRUE(throws<sn::range_error>([&] { bad.get(); }, {"zero"}));
    EXPECT_NO_THROW(ctx.finish());

    static_cast<void>(sn::to_host_async(good / zeros));
    EXPECT_TRUE(throws<sn::range_error>([&] { ctx.finish(); }, {"zero"}));
}

TEST_P(AsyncTransfers, MistakesThrowAndChangeNothing) {
    ints x(ctx, {1, 2, 3});
    std::vector<int> host(4, 9);
    const std::span three = std::span(host).first(3);
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::from_host_async(x, host).get(); }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_host_async(x, host).get(); }, {"3", "4"}));
    {
        const auto mapped = x.map(0);
        EXPECT_TRUE(throws<sn::error>([&] { sn::from_host_async(x, three).get(); }, {"map"}));
        EXPECT_TRUE(throws<sn::error>([&] { sn::to_host_async(x, three).get(); }, {"map"}));
    }
    EXPECT_EQ(host, std::vector(4, 9));
    auto result = sn::to_host_async(x);
    EXPECT_EQ(result.get(), (std::vector{1, 2, 3}));
    EXPECT_FALSE(result.valid());
    EXPECT_TRUE(throws<sn::error>([&] { result.get(); }, {"valid"}));

    static_assert(!sn::lasting_host_memory<std::vector<int>, const int>);
    static_assert(!sn::lasting_host_memory<std::vector<float>&, const int>);
    static_assert(!sn::lasting_host_memory<const std::vector<int>&, int>);
}

TEST_P(AsyncTransfers, NothingIsReadyAtOnce) {
    ints empty(ctx, 0);
    pinned_ints host(ctx);
    EXPECT_TRUE(sn::from_host_async(empty, host).ready());
    EXPECT_TRUE(sn::to_host_async(empty, host).ready());
    EXPECT_TRUE(sn::to_host_async(ints()).get().empty());
    EXPECT_EQ(sn::to_host_async(ints(ctx, std::vector{5})).get(), std::vector{5});
}

TEST_P(AsyncTransfers, WorkWithNoRoomForASpare) {
    constexpr std::size_t large = 64 * size;
    const sn::context tight = with_staging(
        changed_context(parts(), [](auto& info) { info.memory_bytes = 9 * large / 2; }),
        is_staged());
    const pinned_ints in = pinned_counting(tight, large);
    ints x(tight, large);
    const auto up = sn::from_host_async(x, in);
    EXPECT_EQ(sn::to_host_async(x).get(), plain(in));
}

TEST_P(AsyncTransfers, ThreadsShareAContext) {
    constexpr std::size_t total = 12 * size;
    std::vector<std::jthread> threads;
    for (int k = 0; k != 4; ++k) {
        threads.emplace_back([this, k] {
            const pinned_ints in = pinned_counting(ctx, total);
            pinned_ints pinned(total, ctx);
            std::vector<int> pageable(total);
            const std::span<int> out = k % 2 == 0 ? std::span(pinned) : std::span(pageable);
            double_in_chunks(ctx, in, out);
            EXPECT_EQ(plain(out), doubled(total));
            ctx.finish();
        });
    }
}

/// Holds back a queue until it is destroyed.
class gate {
public:
    explicit gate(const detail::queue& held)
        : event_(clCreateUserEvent(held.context_handle(), nullptr)) {
        clEnqueueBarrierWithWaitList(held.handle(), 1, &event_(), nullptr);
    }
    gate(const gate&) = delete;
    gate& operator=(const gate&) = delete;
    ~gate() { clSetUserEventStatus(event_(), CL_COMPLETE); }

private:
    detail::cl::Event event_;
};

// A false dependency would hang here.
TEST(AsyncQueues, RunWhileTheOthersStandStill) {
    const sn::context ctx = with_staging(fresh_context(layout::one_device), true);
    if (ctx.devices()[0].info().is_simulator) GTEST_SKIP() << "it runs a queue when flushed";
    const pinned_ints in = pinned_counting(ctx, size);
    pinned_ints out(size, ctx);
    ints x(ctx, std::vector(size, 1));
    const ints y = x + x;

    auto down = sn::to_host_async(y, out);
    std::array<sn::future<>, 2> ups;
    {
        const gate kernels(first_queue(ctx));
        for (sn::future<>& up : ups) up = sn::from_host_async(x, in);
        for (sn::future<>& up : ups) up.get();
        down.get();
    }
    EXPECT_EQ(plain(out), std::vector(size, 2));
    {
        const gate downloads(detail::lanes_of(first_queue(ctx)).downloads.commands);
        down = sn::to_host_async(x, out);
        x = y + y;  // No new kernel: on PoCL its first launch would finish every queue.
        EXPECT_TRUE(holds(x, std::vector(size, 4)));
        EXPECT_FALSE(down.ready());
    }
    down.get();
    EXPECT_EQ(out, in);
}

}  // namespace
}  // namespace sinter_test
