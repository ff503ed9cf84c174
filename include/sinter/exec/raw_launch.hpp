#pragma once

#include <span>

#include <sinter/exec/raw_program.hpp>

namespace sinter::detail {

/// Runs a user's kernel on matched arguments, of which none is still a `scalar`. All is checked
/// before anything is written.
///
/// It runs once a part if the call is in terms of parts and writes nothing that parts would have to
/// share. Otherwise it runs once, on the first part, with every array brought there.
void launch_raw(context_state& state, const part_kernels& kernels, const work_size& range,
                const work_size& group, std::span<const raw_argument> arguments);

}  // namespace sinter::detail
