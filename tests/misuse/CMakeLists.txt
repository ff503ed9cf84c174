# Each source file here must fail to compile, briefly and with one plain sentence.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_test(NAME misuse_${name} COMMAND ${CMAKE_COMMAND}
        -DCOMPILER=${CMAKE_CXX_COMPILER}
        "-DINCLUDES=${PROJECT_SOURCE_DIR}/include;${Boost_INCLUDE_DIRS}"
        -DSOURCE=${source}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
endforeach()
