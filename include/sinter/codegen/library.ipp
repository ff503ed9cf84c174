#include <sinter/codegen/library.hpp>

#include <array>
#include <map>
#include <set>
#include <span>

#include <sinter/base/c_text.hpp>
#include <sinter/base/error.hpp>
#include <sinter/codegen/cpu_math.hpp>
#include <sinter/codegen/library/arithmetic.hpp>
#include <sinter/codegen/library/atomic.hpp>
#include <sinter/codegen/library/memory.hpp>
#include <sinter/codegen/library/random.hpp>
#include <sinter/codegen/runtime_faults.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

constexpr std::array<std::span<const library::function>, 4> library_families{
    library::arithmetic_functions, library::memory_functions, library::atomic_functions,
    library::random_functions};

lane_type lane_type_named(std::string_view name) {
    static const auto types = [] {
        std::map<std::string, lane_type, std::less<>> all;
        for (int type = 1; type <= static_cast<int>(element_type::float64); ++type) {
            for (std::size_t lanes = 1; lanes <= 16; lanes *= 2) {
                const lane_type next{static_cast<element_type>(type), lanes};
                all.emplace(next.name(), next);
            }
        }
        return all;
    }();
    return types.at(std::string(name));
}

std::string definition_of(std::string_view name, lane_type type, const policy& target) {
    for (const auto family : library_families)
        for (const library::function& function : family)
            if (function.name == name &&
                (function.applies == nullptr || function.applies(target, type)))
                return fill(function.text, type);
    if (auto text = workaround_definition(name, type, target)) return *std::move(text);
    if (auto text = cpu_math_definition(name, type, target)) return *std::move(text);
    throw error("internal error: no OpenCL function is named " + std::string(name));
}

void define_callees(std::string_view code, const policy& target, std::set<std::string>& defined,
                    std::string& text) {
    constexpr std::string_view prefix = "sinter_";
    for (auto at = code.find(prefix); at != code.npos; at = code.find(prefix, at)) {
        // A user's name may hold the same letters.
        const bool is_own =
            at == 0 || (code[at - 1] != '.' && !is_identifier(std::string{'_', code[at - 1]}));
        at += prefix.size();
        if (!is_own) continue;
        const std::string_view call = code.substr(at, code.find('(', at) - at);
        if (!defined.emplace(call).second) continue;
        const std::size_t split = call.rfind('_');
        const std::string definition =
            definition_of(call.substr(0, split), lane_type_named(call.substr(split + 1)), target);
        define_callees(definition, target, defined, text);
        text += "static inline " + definition.substr(1) + "\n";
    }
}

}  // namespace

std::string library_for(std::string_view code, const policy& target) {
    std::set<std::string> defined;
    std::string text;
    define_callees(code, target, defined, text);
    return text;
}

}  // namespace sinter::detail
