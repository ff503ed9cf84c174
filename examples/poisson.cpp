// Poisson's equation on a square whose edges are held at zero, by conjugate gradients.

#include <iostream>
#include <sinter/sinter.hpp>
#include <vector>

namespace sn = sinter;

/// Minus the Laplacian on n x n inner points, by five-point differences.
sn::sparse_matrix<double> laplacian(int n) {
    const double weight = (n + 1.0) * (n + 1.0);
    std::vector<int> rows;
    std::vector<int> columns;
    std::vector<double> values;
    const auto add = [&](int row, int column, double value) {
        rows.push_back(row);
        columns.push_back(column);
        values.push_back(value * weight);
    };
    for (int i = 0; i < n * n; ++i) {
        add(i, i, 4);
        if (i % n != 0) add(i, i - 1, -1);
        if (i % n != n - 1) add(i, i + 1, -1);
        if (i / n != 0) add(i, i - n, -1);
        if (i / n != n - 1) add(i, i + n, -1);
    }
    return sn::sparse_matrix<double>::from_triplets(n * n, n * n, rows, columns, values);
}

int main() try {
    constexpr int n = 63;
    const auto x = (sn::arange(n * n) % n + 1) / (n + 1.0);
    const auto y = (sn::arange(n * n) / n + 1) / (n + 1.0);
    const sn::vector<double> source = 2 * (x * (1 - x) + y * (1 - y));

    sn::vector<double> u;
    const auto result = sn::cg(laplacian(n), source, u, {.tolerance = 1e-10});

    // The differences are exact for this solution, so only the solver's error remains.
    const double error = max(abs(u - x * (1 - x) * y * (1 - y)));
    std::cout << "After " << result.iterations << " iterations the residual is " << result.residual
              << ", and the greatest error " << error << ".\n";
    return result.converged && error < 1e-9 ? 0 : 1;
} catch (const sn::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
