#include <sinter/interop/eigen_sparse.hpp>

#include <complex>
#include <vector>

#include <sinter/interop/eigen.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

/// [[1, 0, 2, 0], [0, 0, 0, 0], [0, 3, 0, 0]], left uncompressed, with a stored zero at the end.
template <class T, int Order>
Eigen::SparseMatrix<T, Order> sample() {
    Eigen::SparseMatrix<T, Order> result(3, 4);
    result.reserve(Eigen::VectorXi::Constant(result.outerSize(), 3));
    result.insert(2, 1) = 3;
    result.insert(0, 2) = 2;
    result.insert(0, 0) = 1;
    result.insert(2, 3) = 0;
    return result;
}

template <class T, int Order>
void expect_round_trip() {
    const auto source = sample<T, Order>();
    ASSERT_FALSE(source.isCompressed());
    const sn::sparse_matrix<T> s = sn::from_eigen(source);
    EXPECT_EQ(s.rows(), 3U);
    EXPECT_EQ(s.columns(), 4U);
    EXPECT_TRUE(std::ranges::equal(s.row_starts(), std::vector<unsigned>{0, 2, 2, 4}));
    EXPECT_TRUE(std::ranges::equal(s.column_indices(), std::vector<unsigned>{0, 2, 1, 3}));
    EXPECT_TRUE(std::ranges::equal(s.values(), std::vector<T>{1, 2, 3, 0}));

    const Eigen::SparseMatrix<T, Order> back = sn::to_eigen<Order>(s);
    EXPECT_EQ(back.nonZeros(), 4);
    EXPECT_EQ(back.toDense(), source.toDense());
}

TEST(eigen_sparse, EitherOrderGoesThereAndBack) {
    expect_round_trip<double, Eigen::ColMajor>();
    expect_round_trip<std::complex<float>, Eigen::RowMajor>();
}

TEST(eigen_sparse, TakesExpressionsAndAContext) {
    const auto source = sample<double, Eigen::ColMajor>();
    const sn::context ctx = shared_context(layout::split);
    const auto s = sn::from_eigen(ctx, 2 * source.transpose());
    EXPECT_EQ(s.context(), ctx);
    EXPECT_EQ(sn::to_eigen(s).toDense(), 2 * source.toDense().transpose());
}

TEST(eigen_sparse, KeepsTheShapeOfAMatrixWithNoEntries) {
    for (const int rows : {0, 2}) {
        const auto back = sn::to_eigen(sn::from_eigen(Eigen::SparseMatrix<double>(rows, 5)));
        EXPECT_EQ(back.rows(), rows);
        EXPECT_EQ(back.cols(), 5);
        EXPECT_EQ(back.nonZeros(), 0);
    }
}

TEST(eigen_sparse, RefusesAnIndexTypeThatIsTooNarrow) {
    const auto wide = sn::from_eigen(Eigen::SparseMatrix<double>(1, 40'000));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::to_eigen<Eigen::ColMajor, short>(wide); },
                                        {"40000", "int64_t"}));
}

}  // namespace
}  // namespace sinter_test
