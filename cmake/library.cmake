# The target sinter::sinter.

macro(sinter_find)
    find_package(${ARGV} REQUIRED)
endmacro()
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
find_path(SINTER_CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED
    DOC "The folder that holds CL/opencl.hpp (OpenCL-CLHPP)")

add_library(sinter)
add_library(sinter::sinter ALIAS sinter)

# Each .ipp is compiled through a one-line source file, so that every tool takes it for a header.
file(GLOB_RECURSE bodies CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include/sinter
    ${PROJECT_SOURCE_DIR}/include/sinter/*.ipp)
foreach(body IN LISTS bodies)
    set(source ${PROJECT_BINARY_DIR}/src/${body}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <sinter/${body}>\n")
    target_sources(sinter PRIVATE ${source})
endforeach()

target_compile_features(sinter PUBLIC cxx_std_20)
target_include_directories(sinter PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(sinter SYSTEM PRIVATE ${SINTER_CLHPP_INCLUDE_DIR})
target_link_libraries(sinter
    PUBLIC Boost::headers OpenCL::OpenCL Threads::Threads
    PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(sinter PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Every statement passes through this code, so it is optimised even when a parent project sets
    # no build type; and GCC inlines little in position-independent code unless told that it may.
    target_compile_options(sinter PRIVATE $<$<CONFIG:>:-O2> -fno-semantic-interposition)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 13 gives these wrongly for copies of Boost's small_vector.
    target_compile_options(sinter PRIVATE
        -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()
