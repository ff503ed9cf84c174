#include <sinter/interop/eigen.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXf;
using by_rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

static_assert(std::same_as<sn::array_for_eigen<Eigen::RowVector3d>, sn::vector<double>>);
static_assert(std::same_as<sn::array_for_eigen<Eigen::ArrayXXi>, sn::matrix<int>>);
static_assert(std::same_as<sn::eigen_for<sn::vector<float>>, VectorXf>);
static_assert(std::same_as<sn::eigen_for<sn::matrix<float>>, MatrixXf>);
static_assert(!sn::eigen_target<const MatrixXf&> && !sn::eigen_target<Eigen::Map<const MatrixXf>>);

/// 0, 1, 2, ... along the rows.
MatrixXf numbered(Eigen::Index rows, Eigen::Index columns) {
    const std::vector<float> values = counting<float>(static_cast<std::size_t>(rows * columns));
    return Eigen::Map<const by_rows>(values.data(), rows, columns);
}

template <class A, class B>
bool same(const A& a, const B& b) {
    return a.rows() == b.rows() && a.cols() == b.cols() && a.matrix() == b.matrix();
}

template <class Plain>
void expect_round_trip(Eigen::Index rows, Eigen::Index columns) {
    const Plain host = numbered(rows, columns);
    const auto x = sn::from_eigen(host);
    EXPECT_TRUE(holds(x, counting<float>(static_cast<std::size_t>(rows * columns))));
    EXPECT_TRUE(same(sn::to_eigen<Plain>(x), host));
}

SINTER_TEST_SUITE(EigenInterop);

TEST_P(EigenInterop, ElementsKeepTheirPlacesInEitherOrder) {
    const std::uint64_t launches = ctx.stats().launches;
    for (const auto& [rows, columns] : {std::pair{5, 7}, {1, 4}, {4, 1}, {0, 3}, {3, 0}}) {
        expect_round_trip<MatrixXf>(rows, columns);
        expect_round_trip<by_rows>(rows, columns);
    }
    expect_round_trip<Eigen::Matrix<float, 2, 3>>(2, 3);
    expect_round_trip<Eigen::ArrayXXf>(3, 2);
    expect_round_trip<Eigen::Vector2f>(2, 1);
    expect_round_trip<Eigen::RowVectorXf>(1, 6);
    expect_round_trip<VectorXf>(0, 1);
    EXPECT_EQ(ctx.stats().launches, launches);
}

TEST_P(EigenInterop, ComplexElementsAreNotConjugated) {
    using complex = std::complex<float>;
    const Eigen::MatrixXcf host{{complex(1, 2), complex(3, 4)}, {complex(5, 6), complex(7, 8)}};
    const sn::matrix<complex> z = sn::from_eigen(host);
    EXPECT_EQ(z.to_host(), (std::vector<complex>{{1, 2}, {3, 4}, {5, 6}, {7, 8}}));
    EXPECT_TRUE(same(sn::to_eigen(z), host));
    EXPECT_TRUE(same(sn::to_eigen(sn::from_eigen(host.adjoint())), host.adjoint()));
}

TEST_P(EigenInterop, SlowLargeMatricesAreReorderedOnTheDevice) {
    const std::uint64_t launches = ctx.stats().launches;
    expect_round_trip<MatrixXf>(301, 223);
    EXPECT_GT(ctx.stats().launches, launches);
    const Eigen::MatrixXcf waves = Eigen::MatrixXcf::Random(223, 301);
    EXPECT_TRUE(same(sn::to_eigen(sn::from_eigen(waves)), waves));
}

TEST_P(EigenInterop, BlocksMapsAndExpressionsAreRead) {
    const MatrixXf m = numbered(3, 4);
    EXPECT_TRUE(holds(sn::from_eigen(m.block(1, 1, 2, 2)), {5, 6, 9, 10}));
    EXPECT_TRUE(holds(sn::from_eigen(m.row(1)), {4, 5, 6, 7}));
    EXPECT_TRUE(holds(sn::from_eigen(m.col(1)), {1, 5, 9}));
    EXPECT_TRUE(holds(sn::from_eigen(m.block(1, 0, 1, 3)), {4, 5, 6}));
    EXPECT_TRUE(holds(sn::from_eigen(m.leftCols(2).transpose()), {0, 4, 8, 1, 5, 9}));
    EXPECT_TRUE(holds(sn::from_eigen(m * VectorXf::Ones(4)), {6, 22, 38}));
    EXPECT_TRUE(holds(sn::from_eigen(m.col(0).array() > 3), {false, true, true}));
    const Eigen::Map<const VectorXf, 0, Eigen::InnerStride<3>> strided(m.data(), 4);
    EXPECT_TRUE(holds(sn::from_eigen(strided), {0, 1, 2, 3}));
}

TEST_P(EigenInterop, BlocksAndMapsAreWritten) {
    const sn::matrix<float> a = {{1, 2}, {3, 4}};
    const sn::vector<float> x = {7, 8, 9};
    MatrixXf m = MatrixXf::Zero(3, 3);
    sn::to_eigen(a, m.bottomRightCorner(2, 2));
    sn::to_eigen(x, m.row(0).array());
    EXPECT_TRUE(same(m, MatrixXf{{7, 8, 9}, {0, 1, 2}, {0, 3, 4}}));
    std::vector<float> memory(4);
    sn::to_eigen(a, Eigen::Map<Eigen::Matrix2f>(memory.data()));
    EXPECT_EQ(memory, (std::vector<float>{1, 3, 2, 4}));
}

TEST_P(EigenInterop, ViewsAndExpressionsOfOursTakePart) {
    const sn::context other = fresh_context(GetParam());
    sn::matrix<float> a = sn::from_eigen(other, numbered(2, 3));
    EXPECT_EQ(a.context(), other);
    sn::from_eigen(a(1), Eigen::Vector3f(9, 8, 7));
    EXPECT_TRUE(same(sn::to_eigen(a + a), MatrixXf{{0, 2, 4}, {18, 16, 14}}));
}

TEST_P(EigenInterop, OtherShapesThrowAndChangeNothing) {
    sn::matrix<float> a = {{1, 2, 3}, {4, 5, 6}};
    const sn::vector<float> x(4);
    MatrixXf m = numbered(3, 2);
    using bounded = Eigen::Matrix<float, Eigen::Dynamic, 1, 0, 3, 1>;
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::from_eigen(a, m); }, {"(2, 3)", "3 x 2"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_eigen(a, m.leftCols(2)); }, {"3 x 2"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_eigen(x, m.topRows(2)); }, {"2 x 2"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_eigen<Eigen::Matrix2f>(x); }, {"2 x 2"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_eigen<VectorXf>(a); }, {"any x 1"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::to_eigen<bounded>(x); }, {"at most 3"}));
    {
        const auto mapped = a.map(0);
        EXPECT_TRUE(throws<sn::error>([&] { sn::to_eigen(a, m); }, {"map"}));
    }
    EXPECT_TRUE(same(m, numbered(3, 2)));
    sn::to_eigen(a, m);
    EXPECT_TRUE(same(m, MatrixXf{{1, 2, 3}, {4, 5, 6}}));
}

}  // namespace
}  // namespace sinter_test
