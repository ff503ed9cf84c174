#include "support/formula.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <span>

#include <sinter/base/error.hpp>
#include <sinter/expr/evaluate.hpp>

namespace sinter_test {
namespace {

using detail::term;
using detail::term_kind;

/// Keeps alive the terms of some formulas, and the arrays and scalars behind them.
class term_builder {
public:
    explicit term_builder(const sn::context& ctx) : ctx_(ctx) {}

    const term* term_of(const formula& value) {
        if (!known_.contains(&*value)) known_[&*value] = build(*value);
        return known_[&*value];
    }

    const term* new_array(element_type type, std::size_t size) {
        arrays_.push_back(detail::make_storage(ctx_, type, detail::make_extents(size)));
        return add({.kind = term_kind::array, .type = type, .rank = 1, .payload = &arrays_.back()});
    }

private:
    const term* add(const term& added) { return &terms_.emplace_back(added); }

    const term* build(const formula::content& value) {
        if (value.kind == term_kind::array) return upload(value.type, value.values);
        term result{.kind = value.kind, .type = value.type, .code = value.code};
        if (value.kind == term_kind::host_value)
            result.payload = &scalars_.emplace_back(detail::host_value{value.values.front()});
        for (std::size_t k = 0; k != value.operands.size(); ++k) {
            result.operands[k] = term_of(value.operands[k]);
            result.rank = std::max(result.rank, result.operands[k]->rank);
        }
        return add(result);
    }

    const term* upload(element_type type, const numbers& elements) {
        const std::size_t width = size_of(type);
        std::vector<std::byte> bytes(elements.size() * width);
        for (std::size_t i = 0; i != elements.size(); ++i)
            std::memcpy(&bytes[i * width], &elements[i].bits, width);
        const term* result = new_array(type, elements.size());
        write_elements(*arrays_.back(), 0, std::ssize(elements), bytes.data());
        return result;
    }

    sn::context ctx_;
    std::deque<term> terms_;
    std::deque<detail::storage_handle> arrays_;
    std::deque<detail::host_value> scalars_;
    std::map<const formula::content*, const term*> known_;
};

evaluated download(const term& array, std::size_t size) {
    const std::size_t width = size_of(array.type);
    std::vector<std::byte> bytes(size * width);
    const auto read = [&] {
        read_elements(*array.get<detail::storage_handle>(), 0, static_cast<std::int64_t>(size),
                      bytes.data());
    };
    evaluated result{numbers(size, number{array.type, 0})};
    try {
        read();
    } catch (const sn::range_error&) {
        result.faulted = true;
        read();
    }
    for (std::size_t i = 0; i != size; ++i)
        std::memcpy(&result.values[i].bits, &bytes[i * width], width);
    return result;
}

/// The model's values of formulas, each subexpression computed once.
class model_evaluator {
public:
    struct column {
        numbers values;
        std::vector<bool> faults;
    };

    explicit model_evaluator(std::size_t size) : size_(size) {}

    const column& operator()(const formula& value) {
        if (!known_.contains(&*value)) known_[&*value] = compute(*value);
        return known_[&*value];
    }

    numbers operands_at(const formula& value, std::size_t i) {
        numbers result;
        for (const formula& operand : value->operands) result.push_back((*this)(operand).values[i]);
        return result;
    }

private:
    column compute(const formula::content& value) {
        std::vector<const column*> inputs;
        inputs.reserve(value.operands.size());
        for (const formula& operand : value.operands) inputs.push_back(&(*this)(operand));
        numbers operands(inputs.size());
        std::vector<bool> faults(inputs.size());
        column result{numbers(size_), std::vector<bool>(size_)};
        for (std::size_t i = 0; i != size_; ++i) {
            for (std::size_t k = 0; k != inputs.size(); ++k) {
                operands[k] = inputs[k]->values[i];
                faults[k] = inputs[k]->faults[i];
            }
            result.values[i] = element(value, operands, i);
            if (!inputs.empty()) result.faults[i] = model::faults(value.code, operands, faults);
        }
        return result;
    }

    static number element(const formula::content& value, const numbers& operands, std::size_t i) {
        switch (value.kind) {
            case term_kind::position: return number::of(static_cast<std::int64_t>(i));
            case term_kind::cast: return model::cast(operands.front(), value.type);
            case term_kind::operation: return model::apply(value.code, operands);
            default: return value.values[value.values.size() == 1 ? 0 : i];
        }
    }

    std::size_t size_;
    std::map<const formula::content*, column> known_;
};

/// What is wrong with the result, or nothing.
std::string disagreement(const formula& value, const evaluated& got, model_evaluator& model_of,
                         bool rounds) {
    const auto& [expected, faults] = model_of(value);
    std::string report;
    std::size_t wrong = 0;
    for (std::size_t i = 0; i != expected.size(); ++i) {
        if (same(got.values[i], expected[i]) || faults[i]) continue;
        const numbers operands = model_of.operands_at(value, i);
        if (value->kind == term_kind::operation &&
            model::allows(value->code, operands, got.values[i], rounds))
            continue;
        if (++wrong > 4) continue;
        report += "\n    [" + std::to_string(i) + "] of " + testing::PrintToString(operands) +
                  " is " + describe(got.values[i]) + ", not " + describe(expected[i]);
    }
    if (wrong > 4) report += "\n    and " + std::to_string(wrong - 4) + " more";
    const bool faulted = std::find(faults.begin(), faults.end(), true) != faults.end();
    if (faulted != got.faulted) report += faulted ? "\n    does not fault" : "\n    faults";
    return report.empty() ? report : "\n" + value.text() + report;
}

}  // namespace

formula formula::array(numbers elements) {
    const element_type type = elements.at(0).type;
    return formula(content{term_kind::array, type, {}, {}, std::move(elements)});
}

formula formula::scalar(number value) {
    return formula(content{term_kind::host_value, value.type, {}, {}, {value}});
}

formula formula::index() {
    return formula(content{term_kind::position, element_type::int64, {}, {}, {}});
}

formula formula::cast(formula value, element_type type) {
    return formula(content{term_kind::cast, type, op::cast, {std::move(value)}, {}});
}

formula::formula(op code, std::vector<formula> operands) {
    types given(operands.size());
    std::ranges::transform(operands, given.begin(), [](const formula& each) { return each->type; });
    content_ = std::make_shared<content>(content{
        term_kind::operation, model::result_type(code, given), code, std::move(operands), {}});
}

std::string formula::text() const {
    const content& self = *content_;
    switch (self.kind) {
        case term_kind::array:
            return to_string(self.type) + "[" + std::to_string(self.values.size()) + "]";
        case term_kind::host_value: return describe(self.values.front());
        case term_kind::position: return "index()";
        default: break;
    }
    std::string result =
        self.kind == term_kind::cast ? "cast<" + to_string(self.type) + ">" : name_of(self.code);
    for (std::size_t k = 0; k != self.operands.size(); ++k)
        result += (k == 0 ? "(" : ", ") + self.operands[k].text();
    return result + ")";
}

std::vector<evaluated> evaluate(const sn::context& ctx, const formulas& outputs, std::size_t size) {
    term_builder terms(ctx);
    std::vector<detail::assignment> statement;
    for (const formula& value : outputs)
        statement.push_back({terms.new_array(value->type, size), terms.term_of(value)});
    detail::assign(statement);

    std::vector<evaluated> results;
    results.reserve(statement.size());
    for (const detail::assignment& done : statement)
        results.push_back(download(*done.target, size));
    return results;
}

testing::AssertionResult agrees_with_model(const sn::context& ctx, const formulas& outputs,
                                           std::size_t size) {
    // With its operands, a batch is within the smallest argument limit that OpenCL allows.
    constexpr std::size_t batch_size = 40;
    std::string report;
    for (std::size_t first = 0; first < outputs.size(); first += batch_size) {
        const auto batch =
            std::span(outputs).subspan(first, std::min(batch_size, outputs.size() - first));
        const std::vector<evaluated> got = evaluate(ctx, {batch.begin(), batch.end()}, size);
        model_evaluator model_of(size);
        for (std::size_t k = 0; k != batch.size(); ++k)
            if (!is_simulated_badly(ctx, batch[k]->code))
                report += disagreement(batch[k], got[k], model_of, rounds_divide_and_sqrt(ctx));
    }
    return testing::AssertionResult(report.empty()) << "at size " << size << report;
}

bool is_simulated_badly(const sn::context& ctx, op code) {
    using enum op;
    constexpr std::array wrong{sinpi,    cospi,   tanpi,   sign,   cbrt,
                               isnormal, add_sat, sub_sat, mad_sat};
    return ctx.devices().front().info().is_simulator && std::ranges::count(wrong, code) != 0;
}

bool rounds_divide_and_sqrt(const sn::context& ctx) {
    return std::ranges::all_of(
        ctx.devices(), [](const sn::device& each) { return each.info().rounds_divide_and_sqrt; });
}

}  // namespace sinter_test
