#include <sinter/exec/function_scope.hpp>

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include <sinter/base/error.hpp>
#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {

struct named_function {
    std::uint32_t number;
    std::string file;
    int line;
    std::string unit;
    std::string scope;  ///< Such as "::physics::step()::". Empty if it is not known.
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

std::string scope_of(const char* tag) {
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(tag, nullptr, nullptr, nullptr), std::free);
    if (!name) return {};
    std::string scope = std::string("::") + name.get();
    scope.erase(scope.rfind("::") + 2);
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (auto at = scope.find(unnamed); at != scope.npos; at = scope.find(unnamed))
        scope.erase(at, unnamed.size());
    return scope;
}

/// How deep the caller's scope is from which the qualifier leads to the callee's, if there is one.
std::optional<std::size_t> depth_of(const named_function& callee, std::string_view qualifier,
                                    const named_function& caller) {
    if (callee.scope.empty()) return 0;
    if (!callee.scope.ends_with(qualifier)) return std::nullopt;
    const std::string_view from(callee.scope.data(), callee.scope.size() - qualifier.size());
    if (qualifier.starts_with("::")) return from.empty() ? std::optional(0) : std::nullopt;
    if (!from.ends_with("::")) return std::nullopt;
    if (caller.scope.empty()) return 0;
    return caller.scope.starts_with(from) ? std::optional(from.size()) : std::nullopt;
}

/// As C++ would choose: from the innermost scope, the nearest one above, and none of another source
/// file's. Of equals, the newest.
const user_function* find_function(const function_names& names, std::string_view written,
                                   const named_function& caller) {
    const std::string_view name = written.substr(written.rfind(':') + 1);
    const std::string_view qualifier = written.substr(0, written.size() - name.size());
    const user_function* found = nullptr;
    std::tuple<std::size_t, int> best;
    for (auto [next, last] = names.all.equal_range(name); next != last; ++next) {
        const auto known = next->second.lock();
        if (!known) continue;
        const bool is_above = known->file == caller.file && known->line <= caller.line;
        const bool is_foreign =
            !known->unit.empty() && !caller.unit.empty() && known->unit != caller.unit;
        const std::optional<std::size_t> depth = depth_of(*known, qualifier, caller);
        if (!depth || (is_foreign && !is_above)) continue;
        const std::tuple nearness(*depth, is_above ? known->line : 0);
        if (nearness < best) continue;
        best = nearness;
        found = &function_numbered(known->number);
    }
    return found;
}

}  // namespace

defined_function define_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const definition_site& site) {
    auto named = std::make_shared<named_function>(
        named_function{0, site.file, site.line, site.unit, scope_of(site.tag)});
    function_names& names = names_in_scope();
    const std::scoped_lock lock(names.mutex);
    const std::uint32_t number = register_function(translate_function(
        name, result, std::move(parameters), body,
        [&](std::string_view callee) { return find_function(names, callee, *named); }, site.types));
    named->number = number;
    for (auto [next, last] = names.all.equal_range(name); next != last;)
        next = next->second.expired() ? names.all.erase(next) : std::next(next);
    names.all.emplace(name, named);
    return {number, std::move(named)};
}

void throw_undefined_function() {
    throw error(
        "this function has been moved from, or is a global that has not been constructed yet; "
        "define it inside the C++ function that calls it");
}

}  // namespace sinter::detail
