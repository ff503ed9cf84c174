include(CMakeFindDependencyMacro)

macro(sinter_find)
    find_dependency(${ARGV})
endmacro()
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

# find_dependency reports a missing package by setting this to false.
if(NOT DEFINED sinter_FOUND OR sinter_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/sinter-targets.cmake)
endif()
