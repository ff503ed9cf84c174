#pragma once

#include <array>
#include <concepts>
#include <initializer_list>
#include <span>
#include <vector>

#include <sinter/expr/host_range.hpp>
#include <sinter/expr/mapping.hpp>
#include <sinter/expr/nested_list.hpp>
#include <sinter/expr/view.hpp>

namespace sinter {

/// An N-dimensional, row-major array on the devices of a context, split along its first axis.
/// It is a regular value: a copy is deep and a move is cheap.
template <class T, std::size_t N>
class array {
    static_assert(
        element<T>,
        "an element must be a number, a short vector, or a struct named in SINTER_STRUCT");
    static_assert(N >= 1 && N <= max_rank, "the rank of an array must be from 1 to 8");

    // After a failed assertion, one message is enough.
    using stored = std::conditional_t<element<T>, T, int>;
    using terminal = detail::array_terminal<stored, N>;

public:
    using value_type = T;
    using shape_type = shape_for<N>;
    using is_sinter_operand = void;
    using is_sinter_target = void;
    static constexpr std::size_t rank = N;

    /// Has no shape, and takes that of the first expression assigned to it.
    array() = default;
    explicit array(const sinter::context& devices)
        : data_(allocate(devices, detail::empty_extents(N))) {}

    /// Zero-filled.
    template <detail::index_value... Sizes>
        requires(sizeof...(Sizes) == N)
    explicit array(Sizes... sizes) : array(default_context(), sizes...) {}
    template <detail::index_value... Sizes>
        requires(sizeof...(Sizes) == N)
    array(const sinter::context& devices, Sizes... sizes)
        : array(allocate(
              devices, detail::make_extents(static_cast<detail::value_type_of<Sizes>>(sizes)...))) {
    }

    template <std::same_as<shape_type> Shape>
    explicit array(const Shape& shape) : array(default_context(), shape) {}
    template <std::same_as<shape_type> Shape>
    array(const sinter::context& devices, const Shape& shape)
        : array(allocate(devices, detail::make_extents(shape))) {}

    /// Copies of a value.
    template <detail::index_value Size>
        requires(N == 1)
    array(Size size, const single_value auto& value) : array(default_context(), size, value) {}
    template <detail::index_value Size>
        requires(N == 1)
    array(const sinter::context& devices, Size size, const single_value auto& value)
        : array(devices, size) {
        fill(value);
    }
    template <std::integral Rows, std::integral Columns>
        requires(N == 2)
    array(Rows rows, Columns columns, const single_value auto& value)
        : array(default_context(), rows, columns, value) {}
    template <std::integral Rows, std::integral Columns>
        requires(N == 2)
    array(const sinter::context& devices, Rows rows, Columns columns,
          const single_value auto& value)
        : array(devices, rows, columns) {
        fill(value);
    }

    /// `{1, 2, 3}`, or `{{1, 2}, {3, 4}}` and so on.
    array(std::initializer_list<detail::nested_list<T, N - 1>> values)
        : array(default_context(), values) {}
    array(const sinter::context& devices,
          std::initializer_list<detail::nested_list<T, N - 1>> values) {
        const auto [shape, list] = detail::flattened<T, N>(values);
        array(allocate(devices, shape)).swap(*this);
        from_host(list);
    }

    template <host_range Range>
        requires(N == 1)
    explicit array(Range&& host) : array(default_context(), host) {}  // NOLINT(*-forwarding-*)
    template <host_range Range>
        requires(N == 1)
    array(const sinter::context& devices, Range&& host) : array(devices, std::ranges::size(host)) {
        from_host(host);
    }

    /// Evaluates an expression, on the context of its arrays.
    template <device_operand Value>
        requires(Value::rank == N)
    array(const Value& value) {  // NOLINT(*-explicit-*)
        *this = value;
    }
    template <device_operand Value>
        requires(!single_value<Value>)
    array(const sinter::context& devices, const Value& value) : array(devices) {
        *this = value;
    }

    array(const array& other)
        : data_(other.has_shape_ ? detail::make_copy(other.context(), other.data_) : other.data_),
          has_shape_(other.has_shape_) {}

    array(array&& other) noexcept
        : data_(std::move(other.data_)), has_shape_(std::exchange(other.has_shape_, false)) {}

    ~array() = default;

    /// Takes on the source's shape. If it has that shape already, it keeps its identity.
    array& operator=(const array& other) {  // NOLINT(*-self-assignment)
        if (keeps_identity_for(other))
            detail::copy_assign(data_, other.data_);
        else if (awaits_shape() && other.has_shape_)
            array(detail::make_copy(context(), other.data_)).swap(*this);
        else
            array(other).swap(*this);
        return *this;
    }

    array& operator=(array&& other) {  // NOLINT(*-noexcept-move-*)
        if (this == &other) return *this;
        if (keeps_identity_for(other)) {
            detail::move_assign(data_, other.data_);
            other.has_shape_ = false;
        } else if (awaits_shape() && other.has_shape_ && context() != other.context()) {
            *this = std::as_const(other);
        } else {
            array(std::move(other)).swap(*this);
        }
        return *this;
    }

    array& operator=(std::initializer_list<detail::nested_list<T, N - 1>> values) {
        *this = array(context(), values);
        return *this;
    }

    /// One kernel. It returns before the kernel has run.
    template <operand Value>
    array& operator=(const Value& value) {
        static_assert(detail::rank_of<const Value&> <= N,
                      "the right side has more dimensions than its target");
        detail::require_conversion<detail::value_type_of<Value>, stored>();
        const auto& tree = detail::capture(value);
        const detail::terms_of terms(tree);
        if (has_shape_)
            detail::assign(data_, terms.root());
        else
            data_ =
                detail::evaluate(terms.root(), detail::runtime_type<stored>(), N, wanted_context());
        has_shape_ = true;
        return *this;
    }

    void fill(const single_value auto& value) {
        if (has_shape_) *this = value;
    }

    /// Keeps the leading elements, and fills the rest. What refers to it keeps the old data.
    void resize(std::size_t new_size)
        requires(N == 1)
    {
        if (!has_shape_ || new_size != size()) keep_leading_elements(array(context(), new_size));
    }
    void resize(std::size_t new_size, const single_value auto& value)
        requires(N == 1)
    {
        if (new_size <= size()) return resize(new_size);
        keep_leading_elements(array(context(), new_size, value));
    }

    /// As with `std::vector`, what refers to either array follows its data.
    void swap(array& other) noexcept {
        data_.swap(other.data_);
        std::swap(has_shape_, other.has_shape_);
    }
    friend void swap(array& a, array& b) noexcept { a.swap(b); }

    shape_type shape() const { return extents().template to_array<N>(); }
    std::size_t size() const { return static_cast<std::size_t>(extents().size()); }
    std::size_t extent(int axis) const { return detail::extent_along(extents(), axis); }
    bool empty() const { return size() == 0; }
    sinter::context context() const { return data_ ? context_of(*data_) : default_context(); }
    std::size_t data_parts() const { return context().size(); }

    /// With an integer for every axis, an element; otherwise a view. See `subscripted`.
    template <class... Items>
        requires(sizeof...(Items) != 0)
    decltype(auto) operator()(const Items&... items) {
        return subscripted(*this, items...);
    }
    template <class... Items>
        requires(sizeof...(Items) != 0)
    decltype(auto) operator()(const Items&... items) const {
        return subscripted(*this, items...);
    }

    /// The same for the first axis. An integer expression gathers, and a `bool` one is a mask.
    template <class Index>
    decltype(auto) operator[](const Index& index) {
        return indexed(*this, index);
    }
    template <class Index>
    decltype(auto) operator[](const Index& index) const {
        return indexed(*this, index);
    }

    /// All the elements, in row-major order.
    std::vector<T> to_host() const {
        return data_ ? detail::read_vector<T>(*data_) : std::vector<T>();
    }
    void to_host(std::span<T> host) const {
        detail::require_host_size(extents(), host.size());
        if (data_) detail::read_elements(*data_, 0, extents().size(), host.data());
    }

    /// The range must have the array's size, and may be reused as soon as this returns.
    template <host_range Range>
    void from_host(Range&& host) {
        if constexpr (N == 1)
            if (!has_shape_) resize(std::ranges::size(host));
        detail::require_host_size(extents(), std::ranges::size(host));
        if (data_) detail::write_range<T>(*data_, host);
    }

    /// Any other use of the array throws while the result lives.
    mapping<T> map(std::size_t part) { return {data_, part}; }
    mapping<const T> map(std::size_t part) const { return {data_, part}; }
    mapping<T> map() { return map(only_part()); }
    mapping<const T> map() const { return map(only_part()); }

    // For the library.

    explicit array(detail::storage_handle data) : data_(std::move(data)), has_shape_(true) {}
    const detail::storage_handle& storage() const { return data_; }
    detail::extents extents() const { return data_ ? shape_of(*data_) : detail::empty_extents(N); }
    terminal capture() const { return {{{{data_}}}}; }

    terminal place_for(const detail::term& value) const {
        if (has_shape_) return capture();

        return {
            {{{detail::make_storage_for(value, detail::runtime_type<T>(), N, wanted_context())}}}};
    }
    void adopt(terminal&& place) {
        if (!has_shape_) data_ = std::move(place.proto_base().child0.value.payload);
        has_shape_ = true;
    }

private:
    static detail::storage_handle allocate(const sinter::context& devices,
                                           const detail::extents& shape) {
        return detail::make_storage(devices, detail::runtime_type<stored>(), shape);
    }

    const sinter::context* wanted_context() const { return data_ ? &context_of(*data_) : nullptr; }
    bool awaits_shape() const { return data_ && !has_shape_; }

    bool keeps_identity_for(const array& other) const {
        return has_shape_ && other.has_shape_ && shape_of(*data_) == shape_of(*other.data_);
    }

    void keep_leading_elements(array resized) {
        const std::size_t kept = resized.size() < size() ? resized.size() : size();
        if (kept != 0)
            detail::copy_elements(*data_, *resized.data_, static_cast<std::int64_t>(kept));
        swap(resized);
    }

    std::size_t only_part() const {
        if (data_) detail::require_one_part(context_of(*data_));
        return 0;
    }

    detail::storage_handle data_;
    bool has_shape_ = false;  ///< Without it, the storage is null or empty and gives the context.
};

template <device_operand Value>
array(const Value&) -> array<typename Value::value_type, Value::rank>;

template <class T>
using vector = array<T, 1>;

template <class T>
using matrix = array<T, 2>;

/// The array that holds an expression's values.
template <device_operand Value>
using array_for = array<typename Value::value_type, Value::rank>;

/// Evaluates an expression into a new array of its type and shape.
template <device_operand Value>
auto eval(const Value& value) {
    static_assert(Value::rank != 0, "this expression has no size; use arange(n) for index()");
    return array_for<Value>(value);
}

/// The same on a context, for an expression that holds no array.
template <device_operand Value>
array_for<Value> eval(const context& devices, const Value& value) {
    return {devices, value};
}

/// Zeros, with the type, shape and context of an array.
template <class T, std::size_t N>
array<T, N> zeros_like(const array<T, N>& other) {
    return array<T, N>(
        detail::make_storage(other.context(), detail::runtime_type<T>(), other.extents()));
}

/// A copy on another context.
template <class T, std::size_t N>
array<T, N> copy(const context& devices, const array<T, N>& source) {
    return {devices, source};
}

template <shaped_operand Value>
array_for<Value> copy(const context& devices, const Value& source) {
    return copy(devices, eval(source));
}

/// The OpenCL C that would evaluate an expression. Nothing is built or run.
template <device_operand Value>
std::string explain(const Value& value) {
    const auto& tree = value.capture();
    return detail::explain(detail::terms_of(tree).root());
}

}  // namespace sinter
