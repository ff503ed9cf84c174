#include <sinter/expr/element_place.hpp>

#include <cstring>

#include <sinter/exec/storage.hpp>
#include <sinter/expr/evaluate.hpp>
#include <sinter/expr/index_map.hpp>

namespace sinter::detail {

bool element_place::peek(void* host) const {
    element_value whole(data->type);
    const bool is_suspect = peek_element(*data, position, whole.data());
    std::memcpy(host, whole.data() + offset, size_of(type));
    return is_suspect;
}

void element_place::write(const void* host) const {
    element_value whole(data->type);
    if (type != data->type) peek_element(*data, position, whole.data());
    std::memcpy(whole.data() + offset, host, size_of(type));
    write_elements(*data, position, 1, whole.data());
}

element_place locate_element(const term& element) {
    shape_of(element);  // checks it
    element_place place{nullptr, 0, element.type};
    for (const term* next = &element;; next = next->operands[0]) {
        if (next->kind == term_kind::array) place.data = next->get<storage_handle>();
        if (next->kind == term_kind::member)
            place.offset += next->detail;
        else if (next->kind == term_kind::remap && next->get<index_map>().edge == edge_rule::none)
            place.position = mapped_position(next->get<index_map>(), place.position);
        else if (next->kind != term_kind::reshape)
            return place;
    }
}

element_value read_element(const term& element) {
    element_place place = locate_element(element);
    if (!place.data) {
        place = {make_storage(context_for(element), element.type, {}), 0, element.type};
        assign(place.data, element);
    }
    element_value whole(place.data->type);
    read_elements(*place.data, place.position, 1, whole.data());
    return whole.member(place.type, place.offset);
}

}  // namespace sinter::detail
