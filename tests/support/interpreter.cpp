#include "support/interpreter.hpp"

#include <algorithm>

namespace sinter_test {
namespace {

std::size_t as_index(number value) {
    return static_cast<std::size_t>(model::cast(value, element_type::uint64).bits);
}

struct outcome {
    number value;  ///< Of an access, the index.
    bool faulted = false;
};

/// The nodes of a statement at one position.
class evaluation {
public:
    evaluation(const detail::program& work, const std::vector<node_id>& ids,
               const tape_values& values, std::size_t position)
        : work_(work), values_(values), position_(number::of(position)) {
        for (const node_id id : ids) results_[id] = evaluate(work.nodes[id]);
    }

    const outcome& operator[](node_id id) const { return results_.at(id); }

    void store(const detail::output& written, tape_values& values) const {
        values.at(array_origin(written.access)).at(as_index((*this)[written.access].value)) =
            (*this)[written.value].value;
    }

private:
    node_id array_origin(node_id access) const {
        return work_.nodes[work_.array_of(access)].origin();
    }

    outcome evaluate(const node& next) const {
        const auto [a, b, c] = next.operands;
        switch (next.code) {
            case op::array: return {};
            case op::argument: return {values_.at(next.origin()).front()};
            case op::constant: return {constant_value(next)};
            case op::position: return {model::cast(position_, next.type)};
            case op::cast: return {model::cast((*this)[a].value, next.type), (*this)[a].faulted};
            case op::dense_access: return {position_};
            case op::access:
                return {number::of(as_index(values_.at(c).front()) +
                                   (b == no_node ? 0 : as_index((*this)[b].value)))};
            case op::load: return {values_.at(array_origin(a)).at(as_index((*this)[a].value))};
            default: return apply(next);
        }
    }

    outcome apply(const node& next) const {
        numbers operands;
        std::vector<bool> faults;
        for_each_child(next, [&](node_id child) {
            operands.push_back((*this)[child].value);
            faults.push_back((*this)[child].faulted);
        });
        return {model::cast(model::apply(next.code, operands), next.type),
                model::faults(next.code, operands, faults)};
    }

    const detail::program& work_;
    const tape_values& values_;
    number position_;
    std::map<node_id, outcome> results_;
};

std::size_t size_of_space(node_id origin, const tape_values& values) {
    return as_index(values.at(origin).front());
}

}  // namespace

recorded_run run_as_recorded(const tape& recorded) {
    const detail::program work = recorded.parse();
    recorded_run run{recorded.values, {}};
    for (std::size_t s = 0; s != work.statements.size(); ++s) {
        const detail::statement& next = work.statements[s];
        const std::vector<node_id> ids = work.nodes_of(next);
        const tape_values before = run.values;
        for (std::size_t i = 0; i != size_of_space(work.nodes[next.space].origin(), before); ++i) {
            const evaluation here(work, ids, before, i);
            for (std::size_t k = 0; k != next.outputs.size(); ++k) {
                here.store(next.outputs[k], run.values);
                if (here[next.outputs[k].value].faulted) run.faults.emplace(s, k);
            }
        }
    }
    return run;
}

kernel_run run_as_kernels(const detail::program& work, const tape_values& initial) {
    kernel_run run{initial, {}};
    for (std::size_t k = 0; k != work.temporaries.size(); ++k) {
        const auto [type, space] = work.temporaries[k];
        // Not zero, because a temporary's memory holds anything.
        run.values[static_cast<node_id>(work.tape_size + 2 * k)] =
            numbers(size_of_space(space, initial), model::cast(number::of(77), type));
    }
    for (const detail::statement& next : work.statements) {
        const std::vector<node_id> ids = work.nodes_of(next);
        tape_values fresh = run.values;
        for (std::size_t i = 0; i != size_of_space(work.nodes[next.space].origin(), initial); ++i) {
            const evaluation here(work, ids, run.values, i);
            for (const detail::output& written : next.outputs)
                here.store(written, written.renamed ? fresh : run.values);
            for (const detail::check& tested : next.checks)
                if (here[tested.predicate].value.bits != 0) run.fault_words.insert(tested.word);
        }
        const std::vector<node_id> arrays = arrays_written(work, next);
        for (std::size_t k = 0; k != arrays.size(); ++k)
            if (next.outputs[k].renamed) run.values[arrays[k]] = fresh[arrays[k]];
    }
    return run;
}

testing::AssertionResult computes_the_same(const detail::program& work, const tape& recorded) {
    const tape_values expected = run_as_recorded(recorded).values;
    const tape_values got = run_as_kernels(work, recorded.values).values;
    for (const node& array : recorded.nodes()) {
        if (array.code != op::array || (array.detail & detail::array_unobserved) != 0) continue;
        testing::AssertionResult result =
            same_elements(got.at(array.origin()), expected.at(array.origin()));
        if (!result) return result << "\nin the array at " << array.origin();
    }
    return testing::AssertionSuccess();
}

}  // namespace sinter_test
