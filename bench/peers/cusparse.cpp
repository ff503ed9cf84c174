// cuSPARSE's product on 32-bit compressed rows, analysed beforehand.

#define BENCH_CUSPARSE 1

#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>

#include "harness/measure.hpp"

namespace bench::peer {

void check_status(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check_status(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

using device_memory = std::shared_ptr<void>;

device_memory allocate(std::size_t bytes) {
    void* memory = nullptr;
    check_status(cudaMalloc(&memory, bytes));
    return {memory, cudaFree};
}

template <class T>
device_memory upload(std::span<const T> host) {
    device_memory result = allocate(host.size_bytes());
    check_status(cudaMemcpy(result.get(), host.data(), host.size_bytes(), cudaMemcpyHostToDevice));
    return result;
}

template <class T>
void download(const device_memory& source, std::span<T> host) {
    check_status(cudaMemcpy(host.data(), source.get(), host.size_bytes(), cudaMemcpyDeviceToHost));
}

void wait() { check_status(cudaDeviceSynchronize()); }

cusparseHandle_t library() {
    static cusparseHandle_t handle = nullptr;
    if (handle == nullptr) check_status(cusparseCreate(&handle));
    return handle;
}

class csr_matrix {
public:
    csr_matrix(std::span<const int> starts, std::span<const int> columns,
               std::span<const double> values)
        : n_(std::ssize(starts) - 1),
          starts_(upload(starts)),
          columns_(upload(columns)),
          values_(upload(values)) {
        cusparseSpMatDescr_t made = nullptr;
        check_status(cusparseCreateCsr(&made, n_, n_, std::ssize(values), starts_.get(),
                                       columns_.get(), values_.get(), CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        matrix_.reset(made, cusparseDestroySpMat);
    }

    /// The first call, which is not timed, prepares. Later ones must pass the same vectors.
    void multiply(const device_memory& x, const device_memory& y) {
        if (!x_) {
            x_ = describe(x);
            y_ = describe(y);
            std::size_t bytes = 0;
            call(cusparseSpMV_bufferSize, &bytes);
            buffer_ = allocate(bytes);
            call(cusparseSpMV_preprocess, buffer_.get());
        }
        call(cusparseSpMV, buffer_.get());
    }

private:
    using dense_vector = std::shared_ptr<cusparseDnVecDescr>;

    dense_vector describe(const device_memory& data) const {
        cusparseDnVecDescr_t made = nullptr;
        check_status(cusparseCreateDnVec(&made, n_, data.get(), CUDA_R_64F));
        return {made, cusparseDestroyDnVec};
    }

    template <class Function, class Last>
    void call(Function function, Last last) const {
        static constexpr double one = 1;
        static constexpr double zero = 0;
        check_status(function(library(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(),
                              x_.get(), &zero, y_.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT,
                              last));
    }

    std::int64_t n_;
    device_memory starts_;
    device_memory columns_;
    device_memory values_;
    device_memory buffer_;
    std::shared_ptr<cusparseSpMatDescr> matrix_;
    dense_vector x_;
    dense_vector y_;
};

}  // namespace bench::peer

#include "workloads/sparse.hpp"
