#pragma once

// The list of live queues, and what makes it safe to exit with work in flight.
//
// A runtime tears itself down in static destructors, which may run before those of a user's globals
// and while its own threads still compile. So at the start of exit every queue is finished, and
// from then on no OpenCL object is released.

#include <cstddef>

namespace sinter::detail {

struct queue_state;

void register_queue(queue_state& state);
void unregister_queue(queue_state& state);

/// Empties every queue's pool, and waits so that the runtimes really free the memory.
void release_idle_memory();

std::size_t pocl_queue_count();
void finish_pocl_queues();

bool is_exiting() noexcept;

/// Keeps an object that will never be released reachable, for the sake of leak checkers.
void abandon(const void* object) noexcept;

/// Exit handlers run newest first. Call this after the runtime may have added some of its own.
void renew_exit_handler();

}  // namespace sinter::detail
