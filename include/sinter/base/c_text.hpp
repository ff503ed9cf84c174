#pragma once

// Users' OpenCL C, as text.

#include <string_view>
#include <vector>

namespace sinter::detail {

/// Pieces that make up the text again: words and numbers, quoted literals, comments, runs of white
/// space, `::`, `->`, and single characters.
std::vector<std::string_view> tokens_of(std::string_view text);

/// Whether a token is white space or a comment.
bool is_blank_token(std::string_view token);

bool is_identifier(std::string_view text);

/// Whether some path through a function's body plainly meets no `return`. It is false where jumps
/// or directives leave that in doubt.
bool lacks_a_return(std::string_view body);

}  // namespace sinter::detail
