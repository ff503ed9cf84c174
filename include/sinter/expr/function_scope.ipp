#include <sinter/expr/function_scope.hpp>

#include <map>
#include <mutex>
#include <string>

#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {

struct named_function {
    std::uint32_t number;
    std::string file;
    int line;
    std::string unit;
};

namespace {

struct function_names {
    std::mutex mutex;
    std::multimap<std::string, std::weak_ptr<const named_function>, std::less<>>
        all;  // oldest first
};

// Never destroyed, so that global functions can be defined in any order.
function_names& names_in_scope() {
    static auto* const names = new function_names;
    return *names;
}

/// As C++ would choose: the nearest one above in the same file, and none of another source file's.
const user_function* find_function(const function_names& names, std::string_view name,
                                   const definition_site& site) {
    const user_function* found = nullptr;
    int found_line = 0;
    for (auto [next, last] = names.all.equal_range(name); next != last; ++next) {
        const auto known = next->second.lock();
        if (!known) continue;
        const bool is_above = known->file == site.file && known->line <= site.line;
        const bool is_foreign = !known->unit.empty() && *site.unit != 0 && known->unit != site.unit;
        if (is_above ? known->line < found_line : is_foreign || found_line != 0) continue;
        found = &function_numbered(known->number);
        found_line = is_above ? known->line : 0;
    }
    return found;
}

}  // namespace

defined_function define_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const definition_site& site) {
    function_names& names = names_in_scope();
    const std::scoped_lock lock(names.mutex);
    const std::uint32_t number = register_function(translate_function(
        name, result, std::move(parameters), body,
        [&](std::string_view callee) { return find_function(names, callee, site); }));
    auto named = std::make_shared<const named_function>(
        named_function{number, site.file, site.line, site.unit});
    for (auto [next, last] = names.all.equal_range(name); next != last;)
        next = next->second.expired() ? names.all.erase(next) : std::next(next);
    names.all.emplace(name, named);
    return {number, std::move(named)};
}

}  // namespace sinter::detail
