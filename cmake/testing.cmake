# How the tests and the examples are run.

enable_testing()

set(SINTER_TEST_CACHE_DIR ${PROJECT_BINARY_DIR}/kernel-cache CACHE PATH
    "Where tests keep built kernels; several builds may share it")

# sinter_add_test(<name> <command>...): a ctest entry that leaves the user's kernel caches alone.
function(sinter_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set(environment
        SINTER_CACHE_DIR=${SINTER_TEST_CACHE_DIR}/sinter
        POCL_CACHE_DIR=${SINTER_TEST_CACHE_DIR}/pocl)
    # Oclgrind always exits with 0, so its reports are recognised by their text.
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${environment}"
        FAIL_REGULAR_EXPRESSION "\n\tKernel: ;OCLGRIND FATAL ERROR")
endfunction()

# sinter_library_for(<variable> <source>): the target that a test or an example links, by its name.
function(sinter_library_for variable source)
    cmake_path(GET source FILENAME name)
    if(name MATCHES "^matmul")
        set(${variable} sinter::clblast PARENT_SCOPE)
    elseif(name MATCHES "^(fft|spectral)")
        set(${variable} sinter::vkfft PARENT_SCOPE)
    else()
        set(${variable} sinter::sinter PARENT_SCOPE)
    endif()
endfunction()
