#include <sinter/device/impl/device_memory.hpp>

namespace sinter::detail {

cl_mem create_device_memory(const device_session& session, std::size_t bytes,
                            cl_int& status) noexcept {
    // Without this flag PoCL allocates at the first use, and crashes there if memory is short.
    const cl_mem_flags where = session.target.info().shares_host_memory ? CL_MEM_ALLOC_HOST_PTR : 0;
    return clCreateBuffer(session.context(), CL_MEM_READ_WRITE | where, bytes, nullptr, &status);
}

}  // namespace sinter::detail
