# What the sparse rows need of the peers.

if(TARGET bench_eigen AND OpenMP_CXX_FOUND)
    target_link_libraries(bench_eigen PRIVATE OpenMP::OpenMP_CXX)
endif()

if(TARGET CUDA::cusparse)
    add_peer(cusparse peers/cusparse.cpp CUDA::cusparse CUDA::cudart_static)
endif()
