#pragma once

// Written by scripts/fit-polynomials, which says what each polynomial fits. Do not edit.

#include <array>
#include <string_view>

namespace sinter::detail {

/// Literals separated by white space, for float and for double.
struct fitted_numbers {
    std::string_view name;
    std::string_view of_float;
    std::string_view of_double;
};

// clang-format off

/// Coefficients, from the constant term up.
inline constexpr auto fitted_polynomials = std::to_array<fitted_numbers>({
    // Within 0.008 and 0.0027 ulp.
    {"exp",
     "0x1.p-1f 0x1.555554p-3f 0x1.5554fp-5f 0x1.111304p-7f 0x1.6d439p-10f "
     "0x1.9e118p-13f ",
     "0x1.p-1 0x1.5555555555559p-3 0x1.555555555554dp-5 "
     "0x1.111111110f647p-7 0x1.6c16c16c1ab0cp-10 0x1.a01a01b00d17cp-13 "
     "0x1.a01a018e0ca2p-16 0x1.71ddf7eebb0a1p-19 0x1.27e5133104856p-22 "
     "0x1.af5f72138bde8p-26 0x1.1f1a634d9bf56p-29 "},
    // Within 0.07 and 0.016 ulp.
    {"log",
     "-0x1.fffff8p-2f 0x1.55555p-2f -0x1.000432p-2f 0x1.99a416p-3f -0x1.5425b2p-3f "
     "0x1.226e4ap-3f -0x1.0f4106p-3f 0x1.085fe6p-3f -0x1.383d58p-4f ",
     "-0x1.p-1 0x1.5555555555572p-2 -0x1.ffffffffffebdp-3 "
     "0x1.9999999993eefp-3 -0x1.5555555566f28p-3 0x1.24924927b677dp-3 "
     "-0x1.fffffff6f08b6p-4 0x1.c71c700d30462p-4 -0x1.999999f45b7e6p-4 "
     "0x1.745d5c105b41ap-4 -0x1.55558afc420d7p-4 0x1.3b0d4fc57a0fp-4 "
     "-0x1.2487e2529b695p-4 0x1.116a778708eeep-4 -0x1.00de3796841bcp-4 "
     "0x1.dcafa5c176fc1p-5 -0x1.b3c4bc5fb37e1p-5 0x1.ba992b2f26ddcp-5 "
     "-0x1.017f074384178p-4 0x1.d645db2fd846ap-5 -0x1.927d2d42e66bep-6 "},
    // Within 0.00014 and 0.0001 ulp.
    {"atanh",
     "0x1.999ap-3f 0x1.24528p-3f 0x1.dfa10ep-4f ",
     "0x1.9999999999b3p-3 0x1.2492492457d62p-3 0x1.c71c722d665dcp-4 "
     "0x1.745ce9e332041p-4 0x1.3b1eec19f8fe6p-4 0x1.0f7fe7966a913p-4 "
     "0x1.0e42c4c68c4c3p-4 "},
    // Within 0.1 and 0.034 ulp.
    {"sin",
     "-0x1.55553ep-3f 0x1.110496p-7f -0x1.986a5ap-13f ",
     "-0x1.5555555555548p-3 0x1.111111110f75cp-7 -0x1.a01a019bf1f9dp-13 "
     "0x1.71de355ee03e1p-19 -0x1.ae5e545593f85p-26 0x1.5d8e2d3eb9c59p-33 "},
    // Within 0.0037 and 0.00056 ulp.
    {"cos",
     "-0x1.p-1f 0x1.555546p-5f -0x1.6c09cp-10f 0x1.993bbcp-16f ",
     "-0x1.p-1 0x1.555555555554ap-5 -0x1.6c16c16c14e49p-10 "
     "0x1.a01a019c68743p-16 -0x1.27e4f7d8d9ae3p-22 0x1.1ee9ccab4a605p-29 "
     "-0x1.8f9f5a5c9f03p-37 "},
    // Within 0.025 and 0.12 ulp.
    {"erf",
     "0x1.06eba8p-3f -0x1.81273ep-2f 0x1.ce2cf2p-4f -0x1.b7f88cp-6f 0x1.54017p-8f "
     "-0x1.a3d7ecp-11f 0x1.4916f2p-14f ",
     "0x1.06eba8214db68p-3 -0x1.812746b0379b2p-2 0x1.ce2f21a0408cfp-4 "
     "-0x1.b82ce311edfd3p-6 0x1.565bccf7e097ap-8 -0x1.c02db0144c833p-11 "
     "0x1.f9a2b74d40cbep-14 -0x1.f4ca1fcf9e137p-17 0x1.b97e3f4d320b5p-20 "
     "-0x1.5bfe587d78e4ap-23 0x1.d6e3118a97cc9p-27 -0x1.ab1368ac3b0bp-31 "},
    // Within 0.29 and 0.15 ulp.
    {"erfc",
     "0x1.058672p-1f 0x1.5fd388p-1f 0x1.1e2dc2p-1f 0x1.2a86d6p-3f -0x1.604f6p-3f "
     "-0x1.a83ec2p-4f 0x1.907d54p-4f 0x1.b240acp-5f -0x1.31f3cp-4f -0x1.7c334ap-7f "
     "0x1.13d03p-5f ",
     "0x1.058671b52c776p-1 0x1.5fd386754eff9p-1 0x1.1e2deea6b1109p-1 "
     "0x1.2a88e6107d1fcp-3 -0x1.606e4155103cdp-3 -0x1.a89eaff815d4p-4 "
     "0x1.9517bb5d3d75bp-4 0x1.b6fbf963558aep-5 -0x1.5ba434851943cp-4 "
     "-0x1.2053eda834aecp-7 0x1.2ef9b8b89bc6ap-4 -0x1.1e773f3bca3d1p-5 "
     "-0x1.6bf06662bf951p-5 0x1.0e7ee1b7345a3p-4 -0x1.31712e4a4e293p-7 "
     "-0x1.e9a9314ebbeb3p-5 0x1.10754523d227bp-4 0x1.1bbdf254cb0b9p-12 "
     "-0x1.4a91162fe4953p-4 0x1.5867cc73c8d12p-4 0x1.7ec3aa9057ce9p-6 "
     "-0x1.e29fc210fb094p-4 0x1.a9ac44391262dp-5 0x1.01e21ddfbde97p-4 "
     "-0x1.9d1264e62a97cp-5 "},
});

/// The nearest value, then what it lacks, then what those two lack.
inline constexpr auto split_constants = std::to_array<fitted_numbers>({
    {"ln2",
     "0x1.62e43p-1f -0x1.05c61p-29f ",
     "0x1.62e42fefa39efp-1 0x1.abc9e3b39803fp-56 "},
    {"log2e",
     "0x1.715476p+0f 0x1.4ae0cp-26f ",
     "0x1.71547652b82fep+0 0x1.777d0ffda0d24p-56 "},
    {"half_pi",
     "0x1.921fb6p+0f -0x1.777a5cp-25f -0x1.ee59dap-50f ",
     "0x1.921fb54442d18p+0 0x1.1a62633145c07p-54 -0x1.f1976b7ed8fbcp-110 "},
    {"two_over_pi",
     "0x1.45f306p-1f ",
     "0x1.45f306dc9c883p-1 "},
    {"third",
     "0x1.555556p-2f -0x1.555556p-27f ",
     "0x1.5555555555555p-2 0x1.5555555555555p-56 "},
    {"sqrt_half",
     "0x1.6a09e6p-1f ",
     "0x1.6a09e667f3bcdp-1 "},
});

// clang-format on

}  // namespace sinter::detail
