# What the sparse rows need of the peers.

if(TARGET bench_eigen AND OpenMP_CXX_FOUND)
    target_link_libraries(bench_eigen PRIVATE OpenMP::OpenMP_CXX)
endif()

if(TARGET CUDA::cusparse)
    add_peer(cusparse peers/cusparse.cpp CUDA::cusparse CUDA::cudart_static)
    # CUDA's folder holds an OpenCL loader too, which CMake would warn of.
    set_target_properties(bench_cusparse PROPERTIES SKIP_BUILD_RPATH ON)
    target_link_options(bench_cusparse PRIVATE LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
endif()
