# A user's project. It takes Sinter from SINTER_GIT_URL if that is set, or else as installed.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(SINTER_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sinter GIT_REPOSITORY ${SINTER_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(sinter)
    if(SINTER_BUILD_TESTS OR SINTER_BUILD_EXAMPLES OR SINTER_BUILD_BENCH OR CMAKE_BUILD_TYPE)
        message(FATAL_ERROR "Sinter behaves as if it were the top project")
    endif()
else()
    find_package(sinter 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp own_opencl.cpp)
target_link_libraries(consumer PRIVATE sinter::sinter)

if(NOT SINTER_GIT_URL)
    find_package(sinter 0.1 REQUIRED COMPONENTS clblast vkfft)
    add_executable(dense_consumer dense/main.cpp)
    target_link_libraries(dense_consumer PRIVATE sinter::clblast sinter::vkfft)
endif()
