#include <sinter/codegen/kernel_source.hpp>

#include <gtest/gtest.h>

#include <algorithm>

#include <sinter/graph/schedule.hpp>

#include "support/source.hpp"
#include "support/tape.hpp"

namespace sinter_test {
namespace {

constexpr detail::policy cpu{.shape = sn::kernel_shape::cpu, .streaming_bytes = 1 << 20};
constexpr detail::policy gpu{.shape = sn::kernel_shape::gpu, .group_size = 128};

detail::kernel_source source_of(const tape& recorded, const detail::policy& target) {
    const detail::program work = make_schedule(recorded.nodes(), no_limits).kernels;
    return generate(work, work.statements.at(0), target);
}

/// z = x + k*y
tape axpy(element_type type, tape t = tape()) {
    const node_id scaled = t.apply(op::multiply, {t.argument({type, 1}), t.load(t.array(type))});
    t.assign(t.array(type), t.apply(op::add, {t.load(t.array(type)), scaled}));
    return t;
}

TEST(KernelSource, IsTheSameForTheSameWorkAnywhereOnATape) {
    tape shifted(1000);
    shifted.array();
    shifted.argument(number::of(3));
    for (const detail::policy& target : {cpu, gpu})
        EXPECT_EQ(source_of(axpy(element_type::float32, shifted), target).text,
                  source_of(axpy(element_type::float32), target).text);
}

TEST(KernelSource, IgnoresTheLocale) {
    tape t;
    node_id sum =
        t.load(t.array(element_type::float32, detail::array_unobserved | detail::array_blank));
    for (int k = 0; k != 20; ++k) sum = t.apply(op::add, {sum, t.load(t.array())});
    t.assign(t.array(), sum);
    const std::string plain = source_of(t, gpu).text;
    const decimal_comma_locale changed(1);  // Such groups show in even the smallest numbers.
    EXPECT_EQ(source_of(t, gpu).text, plain);
}

TEST(KernelSource, MentionsDoubleOnlyWhenItNeedsIt) {
    for (const op code : all_operations()) {
        if (!model::accepts(code, {element_type::float32})) continue;
        tape t;
        const node_id x = t.array();
        t.assign(x, t.apply(code, std::vector(arity_of(code), t.load(x))));
        EXPECT_EQ(occurrences(source_of(t, cpu).text, "double"), 0U) << name_of(code);
    }
    EXPECT_EQ(occurrences(source_of(axpy(element_type::float64), cpu).text, "cl_khr_fp64"), 1U);
}

TEST(KernelSource, EveryOperationFillsItsSpellingAndUsesNoFastMath) {
    for (const op code : all_operations()) {
        for (const element_type type : all_types) {
            if (!model::accepts(code, {type})) continue;
            tape t;
            const node_id x = t.array(type);
            t.assign(x, t.apply(code, std::vector(arity_of(code), t.load(x))));
            const std::string text = source_of(t, gpu).text;
            for (const char* word : {"{0}", "{1}", "{2}", "{T}", "{U}", "{M}", "{S}", "{W}",
                                     "native_", "half_", "mad(", "bool"})
                ASSERT_EQ(occurrences(text, word), 0U) << word << " in\n" << text;
        }
    }
}

TEST(KernelSource, ContractionCanBeForbidden) {
    detail::policy strict = cpu;
    strict.contract = false;
    EXPECT_EQ(occurrences(source_of(axpy(element_type::float32), cpu).text, "FP_CONTRACT"), 0U);
    EXPECT_EQ(occurrences(source_of(axpy(element_type::float32), strict).text, "FP_CONTRACT OFF"),
              1U);
}

TEST(KernelSource, SignedArithmeticIsUnsigned) {
    EXPECT_EQ(occurrences(source_of(axpy(element_type::int32), cpu).text, "as_uint16("), 4U);
}

TEST(KernelSource, TheGpuShapeMovesSixteenBytesAtATime) {
    for (const element_type type : all_types) {
        const detail::kernel_source source = source_of(axpy(type), gpu);
        EXPECT_EQ(source.lanes * static_cast<std::int64_t>(size_of(type)), 16) << to_string(type);
        EXPECT_EQ(occurrences(source.text, "reqd_work_group_size(128, 1, 1)"), 1U);
        EXPECT_EQ(occurrences(source.text, "__builtin"), 0U);
    }
}

TEST(KernelSource, TheCpuShapeHasExplicitVectorsAndNoBarriers) {
    const std::string text = source_of(axpy(element_type::float32), cpu).text;
    EXPECT_GT(occurrences(kernel_of(text), "float16"), 0U);
    EXPECT_EQ(occurrences(text, "barrier"), 0U);
}

TEST(KernelSource, OnlyAnOutputThatIsNotReadIsStreamed) {
    tape in_place;
    const node_id x = in_place.array();
    in_place.assign(x, in_place.apply(op::negate, {in_place.load(x)}));
    EXPECT_EQ(occurrences(source_of(in_place, cpu).text, "nontemporal"), 0U);
    EXPECT_EQ(occurrences(source_of(axpy(element_type::float32), cpu).text, "nontemporal"), 1U);
    EXPECT_EQ(occurrences(source_of(axpy(element_type::float32), {}).text, "nontemporal"), 0U);
}

TEST(KernelSource, EveryLoadComesBeforeTheFirstStore) {
    tape t;
    const node_id x = t.array();
    const node_id y = t.array();
    t.assign({{x, t.load(t.array())}, {y, t.load(x)}});
    const std::string text(kernel_of(source_of(t, gpu).text));
    EXPECT_EQ(occurrences(text, "sinter_write"), 2U);
    EXPECT_LT(text.rfind("sinter_read"), text.find("sinter_write"));
}

TEST(KernelSource, OnlyAKernelThatCanFaultHasFaultWords) {
    for (const element_type type : {element_type::int32, element_type::float32}) {
        tape t;
        t.assign(t.array(), t.apply(op::divide, {t.load(t.array(type)), t.load(t.array(type))}));
        const detail::kernel_source source = source_of(t, gpu);
        EXPECT_EQ(source.arguments.has_checks, !is_floating(type));
        EXPECT_EQ(occurrences(source.text, "atomic"), is_floating(type) ? 0U : 1U);
    }
}

TEST(Signature, AnArrayIsOneArgumentHoweverItIsUsed) {
    tape t;
    const node_id x = t.array();
    const node_id y = t.array();
    t.assign(y, t.apply(op::fma, {t.load(x), t.load(x), t.load(y)}));
    const detail::kernel_source source = source_of(t, cpu);
    const auto& buffers = source.arguments.buffers;
    ASSERT_EQ(buffers.size(), 2U);
    EXPECT_TRUE(buffers[0].array == x && buffers[0].reads && !buffers[0].writes);
    EXPECT_TRUE(buffers[1].array == y && buffers[1].reads && buffers[1].writes);
    EXPECT_EQ(source.bytes_per_position, 8);
}

TEST(Signature, FieldsOfEveryTypeAreAlignedWithNoGaps) {
    tape t;
    node_id sum = t.position();
    for (const element_type type : all_types) sum = t.apply(op::add, {sum, t.argument({type, 1})});
    t.assign(t.array(), sum);
    const detail::signature arguments = source_of(t, cpu).arguments;

    std::size_t end = 0;
    for (const detail::field& next : arguments.fields) {
        EXPECT_EQ(next.offset, end);
        EXPECT_EQ(next.offset % size_of(next.type), 0U);
        end += size_of(next.type);
    }
    EXPECT_EQ(arguments.field_bytes, (end + 7) / 8 * 8);
    EXPECT_EQ(
        std::ranges::count(arguments.fields, detail::field::source::tape, &detail::field::from),
        std::ssize(all_types));
}

}  // namespace
}  // namespace sinter_test
