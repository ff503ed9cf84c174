#include <sinter/graph/user_function.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

namespace sinter::detail {
namespace {

struct function_table {
    std::mutex mutex;
    std::deque<user_function> functions;
    std::map<std::string, std::uint32_t> numbers;
};

// Never destroyed, so that global arrays can use it in any order.
function_table& known_functions() {
    static auto* const table = new function_table;
    return *table;
}

}  // namespace

bool user_function::has_tables() const {
    return std::ranges::any_of(parameters, &function_parameter::is_table);
}

std::uint32_t register_function(user_function defined) {
    // Types such as `float2` and `std::complex<float>` are the same text.
    std::string key = defined.definitions.back() + static_cast<char>(defined.result);
    for (const function_parameter& next : defined.parameters) key += static_cast<char>(next.type);
    function_table& table = known_functions();
    const std::scoped_lock lock(table.mutex);
    const auto [entry, is_new] = table.numbers.try_emplace(key, table.functions.size());
    if (is_new) table.functions.push_back(std::move(defined));
    return entry->second;
}

const user_function& function_numbered(std::uint32_t number) {
    function_table& table = known_functions();
    const std::scoped_lock lock(table.mutex);
    return table.functions[number];
}

}  // namespace sinter::detail
