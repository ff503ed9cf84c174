#pragma once

// Users' own functions, written in OpenCL C.

#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/transform.hpp>
#include <boost/preprocessor/seq/variadic_seq_to_seq.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/tuple/elem.hpp>
#include <typeinfo>

#include <sinter/exec/function_scope.hpp>
#include <sinter/expr/members.hpp>

namespace sinter {
namespace detail {

template <class Parameter>
struct parameter_traits {
    using type = computed_type<std::remove_cvref_t<Parameter>>;
    static constexpr bool is_table = false;

    template <class Argument>
    static auto pass(const Argument& given) {
        return cast<type>(given);
    }
};

template <class T>
struct parameter_traits<T*> {
    static_assert(std::is_const_v<T>, "a function can only read an array: write const T*");
    using type = std::remove_const_t<T>;
    static constexpr bool is_table = true;

    template <class Argument>
    static auto pass(const Argument& given) {
        static_assert(shaped_operand<Argument>, "this parameter takes a whole array");
        return make_indexing<void, term_kind::table, 0>(shape_change{given.extents(), {}},
                                                        cast<type>(given));
    }
};

}  // namespace detail

template <class Signature>
class function;

/// A function of elements, whose body is OpenCL C. Calling it gives an expression. The body may
/// call the functions that exist when it is defined. A `const T*` parameter takes a whole array,
/// which the body reads as `name[i]`, with checked indices, and whose length is `name.size`.
template <element Result, class... Parameters>
    requires(sizeof...(Parameters) != 0)
class function<Result(Parameters...)> {
    using result_type = detail::computed_type<Result>;

public:
    /// Throws `build_error` for a name that is no identifier. A fault in the body throws it from
    /// the first statement that makes a call.
    function(std::string_view name,
             const std::array<std::string_view, sizeof...(Parameters)>& parameters,
             std::string_view body, const char* file = __builtin_FILE(),
             int line = __builtin_LINE())
        : function(name, parameters, body, detail::definition_site{file, line}) {}

    /// For the macro.
    function(std::string_view name,
             const std::array<std::string_view, sizeof...(Parameters)>& parameters,
             std::string_view body, const detail::definition_site& site) {
        std::size_t k = 0;
        defined_ = detail::define_function(
            name, detail::runtime_type<result_type>(),
            {{std::string(parameters[k++]),
              detail::runtime_type<typename detail::parameter_traits<Parameters>::type>(),
              detail::parameter_traits<Parameters>::is_table}...},
            body, site);
    }

    /// With nothing but single values and whole arrays, it gives a `scalar`.
    template <operand... Arguments>
    auto operator()(const Arguments&... arguments) const {
        static_assert(sizeof...(Arguments) == sizeof...(Parameters),
                      "this function takes another number of arguments");
        if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
            if (!defined_.name) detail::throw_undefined_function();
            constexpr bool is_one_value =
                ((single_value<Arguments> || detail::parameter_traits<Parameters>::is_table) &&
                 ...);
            return detail::make_list<detail::term_kind::call, result_type, is_one_value>(
                defined_.number, detail::parameter_traits<Parameters>::pass(arguments)...);
        }
    }

private:
    detail::defined_function defined_;
};

}  // namespace sinter

#define SINTER_DETAIL_PARAMETER_TYPE(s, unused, parameter) BOOST_PP_TUPLE_ELEM(0, parameter)
#define SINTER_DETAIL_PARAMETER_NAME(s, unused, parameter) \
    BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(1, parameter))
#define SINTER_DETAIL_PARAMETER_SPELLING(s, unused, parameter) \
    BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(0, parameter))
#define SINTER_DETAIL_PARAMETERS(part, parameters) \
    BOOST_PP_SEQ_ENUM(BOOST_PP_SEQ_TRANSFORM(part, ~, BOOST_PP_VARIADIC_SEQ_TO_SEQ(parameters)))

#ifdef __cpp_rtti
#define SINTER_DETAIL_MANGLED(tag) typeid(struct tag*).name()
#else
#define SINTER_DETAIL_MANGLED(tag) ""
#endif

/// `SINTER_FUNCTION(float, mix, (float, a)(float, b), return (a + b) / 2;);` in a namespace or a
/// block.
// The body becomes text here, in the outermost macro, or the host would expand `NAN` and `M_PI`.
#define SINTER_FUNCTION(result, name, parameters, ...)                                      \
    struct sinter_scope_of_##name;                                                          \
    static const ::sinter::function<result(                                                 \
        SINTER_DETAIL_PARAMETERS(SINTER_DETAIL_PARAMETER_TYPE, parameters))>                \
        name(#name, {{SINTER_DETAIL_PARAMETERS(SINTER_DETAIL_PARAMETER_NAME, parameters)}}, \
             #__VA_ARGS__,                                                                  \
             ::sinter::detail::definition_site{                                             \
                 __FILE__,                                                                  \
                 __LINE__,                                                                  \
                 __BASE_FILE__,                                                             \
                 SINTER_DETAIL_MANGLED(sinter_scope_of_##name),                             \
                 {#result,                                                                  \
                  SINTER_DETAIL_PARAMETERS(SINTER_DETAIL_PARAMETER_SPELLING, parameters)}})
